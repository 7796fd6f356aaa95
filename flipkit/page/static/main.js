// Opens what the address names, and joins the board and the buttons to the step in hand.

import { readAddress } from "./address.js";
import { listen } from "./board.js";
import { $, say } from "./dom.js";
import "./exchange.js";
import { begin, game, kept, puzzle, takeUp, update } from "./game.js";
import { go } from "./path.js";
import { showPicker } from "./picker.js";
import { point } from "./preview.js";
import { ask } from "./ask.js";
import { step } from "./steps/index.js";
import { practise } from "./steps/practice.js";
import { act, on } from "./turns.js";
import { barActions, show } from "./view.js";

const PICKER = "#puzzles";

function draw() {
  const isPicking = history.state === null; // a game's entry in the history has its id
  [$("picker").hidden, $("game").hidden, $("resume").hidden] = [!isPicking, isPicking || !game, !game];
  if (isPicking) document.title = "flipkit";
  else if (game) show();
}

async function pick(how, address) {
  history[how](null, "", address);
  await showPicker();
}

async function follow(address, id) {
  if (kept(id)) return takeUp(kept(id), false);
  const named = readAddress(address);
  const first = named || address === PICKER ? null : (await ask("first")).puzzle;
  if (!named && !first) return pick("replaceState", PICKER);
  await begin(named?.source ?? { puzzle: first, changes: {} }, named?.board, { step: "board" }, false);
  if (named?.isSuspect) say("This address may have been cut short. Check the puzzle and its goal.", true);
}

// An address that cannot be opened shows the picker, and stays as it is so that it can be mended.
function arrive() {
  const [address, id] = [location.hash, history.state];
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
for (const [id, actionNow] of Object.entries(barActions)) on(id, "click", () => actionNow() && actionNow()());

listen({
  click: (node, how) => act(() => step().click(node, how)),
  type(node, key) {
    const notch = puzzle.symbols.indexOf(key);
    if (step().isEdited && notch >= 0 && notch < puzzle.states[node.light]) act(() => step().click(node, { notch }));
  },
  point: (node, how) => step().moveAt && point(node, how),
});

$("unstarted").remove();
addEventListener("redraw", draw);
addEventListener("resize", draw);
addEventListener("popstate", arrive);
arrive();
