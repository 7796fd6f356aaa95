// The dialog in which a board is read from a picture. It asks the player whatever flipkit will not guess.
//
// It adds to the game: `draft`, the reading in the dialog, which is open while there is one; `picture`, the reading
// that was last used; and `colours`, what each state looked like, so that the next picture is read alike.

import { goalKind } from "./changes.js";
import { $, add, offer, say, sentences, write } from "./dom.js";
import { listenToFrame, showFrame } from "./frame.js";
import { game, puzzle, update } from "./game.js";
import { bitmapOf, urlOf } from "./pixels.js";
import {
  boardOf,
  coloursOf,
  isNamed,
  mended,
  named,
  openStates,
  readAt,
  readFile,
  swapped,
  withoutState,
} from "./reading.js";
import { act, on, redraw } from "./turns.js";

const DRAG = "Drag the four round corners onto the corners of your board.";
const RESIZE = "If the size is wrong, cancel, and change it in the step Puzzle.";

const redraft = (draft) => update({ draft });

export async function frame(file) {
  if (!puzzle.lattice)
    throw new Error("Only a board in rows and columns can be read from a picture. Click this one in.");
  say("Reading the picture…");
  await redraft(await readFile(file));
  say("");
}

// With no draft, close the dialog.
export function showFraming(draft) {
  if (!draft) return $("framing").close();
  if (!urlOf(draft.key)) return bitmapOf(draft.key).then((bitmap) => bitmap && redraw());
  write("framing-warning", warning(draft));
  write("framing-prompt", prompt(draft));
  showGroups(draft);
  $("swap").hidden = puzzle.symbols.length > 2 || !isNamed(draft);
  $("none").hidden = !draft.groups || isNamed(draft);
  if (!$("framing").open) $("framing").showModal();
  showFrame(draft);
}

function warning({ trouble, size, doubtful, mends }) {
  if (trouble) return `${trouble[0].toUpperCase()}${trouble.slice(1)}. ${RESIZE}`;
  if (size) return `The board in the grid seems to be ${size.join("x")}. ${RESIZE}`;
  return doubtful.some((cell) => !(cell in mends))
    ? "The cells with red labels are not clear. Check each of them."
    : "";
}

function prompt(draft) {
  if (!draft.groups) return DRAG;
  const placing = "If the grid is off your board, drag its round corners.";
  if (!isNamed(draft)) {
    const symbol = puzzle.symbols[openStates(draft)[0]];
    return `${placing} Then tap ${puzzle.symbols.length === 2 ? `a lit cell, to call it ${symbol}` : `a cell that is ${symbol}`}.`;
  }
  const goal = puzzle.symbols[goalKind(puzzle)];
  return sentences(
    placing,
    "Tap a wrong label to change it.",
    goal && `The colour that your game must end in has to be ${goal}.`,
  );
}

function showGroups({ colours, states }) {
  const options = puzzle.symbols.map((symbol, state) => [
    state,
    state === goalKind(puzzle) ? `${symbol}, the goal` : symbol,
  ]);
  if ($("groups").dataset.colours !== colours.join()) {
    $("groups").dataset.colours = colours.join();
    $("groups").replaceChildren();
    colours.forEach((colour, group) => {
      const label = add($("groups"), "label");
      add(label, "span", { class: "swatch" }).style.background = `rgb(${colour})`;
      add(label, "select", { "aria-label": `Colour ${group + 1}` }).group = group;
    });
  }
  for (const select of $("groups").querySelectorAll("select")) offer(select, options, states[select.group]);
}

function tap(cell) {
  const { draft } = game;
  if (!draft.groups) throw new Error(DRAG);
  if (isNamed(draft)) return redraft(mended(draft, cell, (boardOf(draft)[cell] + 1) % puzzle.states[cell]));
  const state = draft.states[draft.groups[cell]];
  if (state !== null) throw new Error(`That colour is ${puzzle.symbols[state]} already. Tap a cell marked ?.`);
  return redraft(named(draft, draft.groups[cell], openStates(draft)[0]));
}

// A state that another group has is swapped for this one's, since each state has one colour.
function choose([group, state]) {
  const { draft } = game;
  const isSwap = draft.states[group] !== null && draft.states.includes(state);
  return redraft(isSwap ? swapped(draft, draft.states[group], state) : named(draft, group, state));
}

// The board in the dialog, and the fields that go with it.
export function framed() {
  const { draft, picture } = game;
  if (!isNamed(draft)) throw new Error(draft.groups ? "First tap the cell that is asked for above." : DRAG);
  const fields = {
    draft: null,
    picture: { ...draft, isChosen: true },
    colours: coloursOf(draft),
    isPictureHidden: false,
  };
  if (draft.key !== picture?.key) return [boardOf(draft), fields];
  // The picture is an old one, so the presses that were made since are made again.
  const [before, { states }] = [boardOf(picture), puzzle];
  return [boardOf(draft).map((state, at) => (state + game.board[at] - before[at] + states[at]) % states[at]), fields];
}

// An action that comes just after the dialog has closed does nothing.
const inDialog = (action) => (given) => game.draft && action(given);

listenToFrame({
  moved: (corners) => act(inDialog(async () => redraft(await readAt(game.draft, corners)))),
  tapped: (cell) => act(inDialog(() => tap(cell))),
});
on(
  "swap",
  "click",
  inDialog(() => redraft(swapped(game.draft, 0, 1))),
);
on(
  "none",
  "click",
  inDialog(() => redraft(withoutState(game.draft, openStates(game.draft)[0]))),
);
on("groups", "change", inDialog(choose), (select) => [select.group, Number(select.value)]);
on("reframe", "click", () => redraft(game.picture));
on("drop-picture", "click", () => redraft(null));
on("framing", "cancel", () => redraft(null));
