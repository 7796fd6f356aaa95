// Opens what the address names, and joins the board and the buttons to the step in hand.

import { latestHere, readAddress } from "./address.js";
import { listen } from "./board.js";
import "./clicks.js";
import { $, say } from "./dom.js";
import "./exchange.js";
import { showFraming } from "./framing.js";
import { begin, game, puzzle, takeUp, undo, update } from "./game.js";
import { go } from "./path.js";
import { showPicker } from "./picker.js";
import { point } from "./preview.js";
import { ask } from "./ask.js";
import { step } from "./steps/index.js";
import { practise } from "./steps/practice.js";
import { kept } from "./storage.js";
import { act, on } from "./turns.js";
import { BAR, show } from "./view.js";

const PICKER = "#puzzles";

function draw() {
  const isPicking = history.state === null || !game; // a game's entry in the history has its id
  [$("picker").hidden, $("game").hidden, $("resume").hidden] = [!isPicking, isPicking, !game];
  const home = $(isPicking ? "picker" : "bar"); // a message takes room of its own there, and so covers nothing
  if ($("notices").parentElement !== home) home.prepend($("notices"));
  if (isPicking) document.title = "flipkit";
  else show();
  showFraming(!isPicking && game.draft);
}

async function pick(how, address) {
  history[how](null, "", address);
  await showPicker();
}

async function follow(address, id) {
  const stored = await kept(id);
  if (stored) return takeUp(stored, false);
  const named = readAddress(address);
  const first = named || address === PICKER ? null : (await ask("first")).puzzle;
  if (!named && !first) return pick("replaceState", PICKER);
  await begin(named?.source ?? { puzzle: first, changes: {} }, named?.board, { step: "board" }, false);
  if (named?.isSuspect) say("This address may have been cut short. Check the puzzle and its goal.", true);
}

// An address that cannot be opened shows the picker, and stays as it is so that it can be mended.
function arrive(id) {
  const address = location.hash;
  act(() => follow(address, id).catch((error) => pick("replaceState", address).finally(() => Promise.reject(error))));
}

// Whatever leaves a step first checks that it shows nothing that was not taken in.
const leaving = (action) => (given) => (step().check?.(), action(given));

on("pick", "click", () => pick("pushState", PICKER));
on("resume", "click", () => takeUp(game, true));
on("cancel", "click", () => say("Cancelled."));
on("practise", "click", leaving(practise));
on(
  "path",
  "click",
  leaving((name) => name && go(name)),
  (button) => button.value,
);
on(
  "backward",
  "change",
  (isBackward) => update({ isBackward }),
  (box) => box.checked,
);
on(
  "pictured",
  "change",
  (isShown) => update({ isPictureHidden: !isShown }),
  (box) => box.checked,
);
on("undo", "click", () => game.past.length && undo());

// A click means the words that it was made on. It counts only if they still stand in its turn, and the click before it
// has had its turn.
for (const id of BAR) {
  let isWaiting = false;
  $(id).addEventListener("click", async () => {
    if (isWaiting) return;
    const clicked = $(id).textContent;
    isWaiting = true;
    await act(() => {
      const [words, action] = step()[id]?.() || [];
      return words === clicked && action();
    });
    isWaiting = false;
  });
}

listen({
  click: (node, how) => act(() => step().click(node, how)),
  type(node, key) {
    const notch = puzzle.symbols.indexOf(key);
    if (step().isEdited?.() && notch >= 0 && notch < puzzle.states[node.light])
      act(() => step().click(node, { notch }));
  },
  point: (node, how) => step().moveAt && point(node, how),
});

$("unstarted").remove();
addEventListener("redraw", draw);
addEventListener("resize", draw);
addEventListener("popstate", () => arrive(history.state));
arrive(history.state ?? latestHere());
