// Practice: a game apart from the path, in which a click presses a switch and the presses are scored.
//
// It adds to the game: `from`, the id of the game that it was opened from; `hint`, the answer from the present
// board; and `wantedPar`, as it was typed.

import { $, plural, say, sentences, write } from "../dom.js";
import {
  begin,
  game,
  moveTo,
  placed,
  played,
  pressed,
  pressesIn,
  puzzle,
  record,
  switchOf,
  takeUp,
  update,
} from "../game.js";
import { ask, recall } from "../ask.js";
import { kept } from "../storage.js";
import { later, on, redraw } from "../turns.js";
import { badgeOf, instruction, moveAt, noMoveAt, pieceOf, usedPieces } from "./presses.js";

let par = {}; // a level, a way to stop the search for its answer, and then that answer
let parsOf = null; // the puzzle whose pars are shown

const costOf = (runs) => runs.reduce((sum, [move, times]) => sum + times * puzzle.costs[switchOf(move)], 0);
const hinted = () => game.hint?.runs[0]?.[0] ?? null;

// Whether the hint is to click this node, whichever way.
function isHinted(node) {
  const move = moveAt(node, { isBackward: false, notch: null });
  return move !== null && hinted() !== null && switchOf(hinted()) === move;
}

// A click on the hint's ring makes the hinted press, backward too.
const moveFor = (node, how) => (isHinted(node) && how.notch === null ? hinted() : moveAt(node, how));
const isWon = () => !game.shortfall && game.missed === (par.status === "optimal" ? par.missed.length : 0);

export default {
  prompt() {
    if (puzzle.pieces.length) return "Practice: choose a piece, and click where its dotted square is to go.";
    return `Practice: a click presses a switch, as in the game.${puzzle.controls.reversible ? " For a backward press, hold Shift or tick Backward." : ""}`;
  },
  states: () => game.board,
  direction: () => puzzle.controls.reversible && "Backward",
  marks: () => (node) => (isHinted(node) ? { ring: true, badge: badgeOf(hinted(), 1) } : {}),
  moveAt: moveFor,
  async click(node, how) {
    const move = moveFor(node, how);
    if (move === null) return say(noMoveAt(node));
    const after = await pressed([[move, 1]]);
    const nextPiece = puzzle.pieces.findIndex((_, piece) => !usedPieces(after.runs).includes(piece));
    await record({ ...after, hint: null, ...(puzzle.controls.once && nextPiece >= 0 && { piece: nextPiece }) });
  },
  status: () =>
    [score(), isWon() ? win() : game.hint ? hint() : !game.missed && `The lights are right, but ${game.shortfall}.`]
      .filter(Boolean)
      .join("\n"),
  isWon,
  second: () => ["Start over", async () => record({ ...(await played([])), hint: null })],
  main: () => (isWon() ? ["Next level", newLevel] : ["Hint", askForHint]),

  show() {
    if (par.level !== JSON.stringify([game.source, game.start])) findPar();
    if (parsOf !== puzzle) write("pars", "");
    if (document.activeElement !== $("par")) $("par").value = game.wantedPar ?? "";
  },
};

function score() {
  const cost = puzzle.costs.some((each) => each > 1) ? `, cost ${costOf(game.runs)}` : "";
  const missing = par.missed?.length ? `, missing ${par.missed.length}` : "";
  const pars = { optimal: `par ${par.cost}${missing}`, feasible: `par at most ${par.cost}`, unsolvable: "impossible" };
  return [plural(pressesIn(game.runs), "press") + cost, pars[par.status]].filter(Boolean).join(" · ");
}

function win() {
  const [done, over] = [game.missed ? "As close as can be" : "Solved", costOf(game.runs) - par.cost];
  if (par.status !== "optimal") return `${done}!`;
  return over ? `${done}, ${over} over par.` : `${done} at par!`;
}

function hint() {
  const { runs, sentence, advice } = game.hint;
  if (!runs.length) return sentences("No hint.", sentence, advice);
  const more = pressesIn(runs) - 1;
  return `Hint: ${instruction([hinted(), 1])}. ${more ? `That is only the first of ${more + 1} presses.` : "That is the last press."}`;
}

function askForHint() {
  const question = (signal) => ask("solve", { ...game.source, board: game.board, earlier: game.runs }, signal);
  later("Looking for a hint…", question, async (answer) => {
    await update({ hint: answer, piece: Math.max(0, pieceOf(answer.runs[0]?.[0])) });
    scrollTo(0, 0); // where the board is
  });
}

async function findPar() {
  par.stopper?.abort();
  const mine = (par = { level: JSON.stringify([game.source, game.start]), stopper: new AbortController() });
  Object.assign(mine, await ask("solve", { ...game.source, board: game.start }, mine.stopper.signal).catch(() => ({})));
  redraw();
}

// This is a search of its own, so it waits until the player goes to choose a par.
async function findPars() {
  const mine = (parsOf = puzzle);
  write("pars", "Finding which pars exist…");
  const { sentence } = await recall("pars", game.source).catch(() => ({ sentence: "" }));
  if (mine === puzzle) write("pars", sentence);
}

function searchForLevel(wantedPar, use) {
  later(
    "Making a level…",
    (signal) => ask("level", { ...game.source, par: wantedPar }, signal),
    ({ board }) => use(board),
  );
}

function newLevel() {
  searchForLevel(game.wantedPar ? Number(game.wantedPar) : null, async (board) =>
    moveTo("practice", await placed(game.source, board), record),
  );
}

// Practise on the player's own board, or on a new level if there is nothing to do on that.
export async function practise() {
  const open = (board) => begin(game.source, board, { step: "practice", from: game.id }, true);
  const { missed } = await placed(game.source, game.start);
  return missed && game.start.some(Boolean) ? open(game.start) : searchForLevel(null, open);
}

$("par").addEventListener("focus", findPars);
on("level", "submit", newLevel);
on(
  "par",
  "input",
  (wantedPar) => update({ wantedPar }),
  (field) => field.value,
);
on("leave", "click", async () => {
  const own = await kept(game.from);
  await (own ? takeUp(own, true) : begin(game.source, game.start, { step: "board" }, true));
});
