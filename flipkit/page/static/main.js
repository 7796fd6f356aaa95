// Joins the controls to the actions, and opens what the address names.

import * as actions from "./actions.js";
import { listen } from "./board.js";
import { $ } from "./dom.js";
import { addressOf, current, gameAt, readAddress } from "./memory.js";
import { showPicker } from "./picker.js";
import { changeOf } from "./rules.js";
import { ask } from "./server.js";
import { act } from "./turns.js";
import { point, puzzle, showLights, showPars } from "./view.js";

const PICKER = "#puzzles";

const open = (text, mode, isNew) => actions.open({ puzzle: text, changes: {} }, null, mode, isNew);

async function pick() {
  [$("picker").hidden, $("game").hidden, $("resume").hidden] = [false, true, !current()];
  document.title = "flipkit";
  await showPicker((name) => act(() => open(name, "edit")));
}

async function follow(address) {
  if (current() && addressOf(current()) === address) return actions.refresh();
  if (gameAt(address)) return actions.commit(gameAt(address));
  const named = readAddress(address);
  if (named) return actions.open(named.source, named.board, "play", false);
  const first = address === PICKER ? null : (await ask("first")).puzzle;
  if (!first) return pick();
  await open(first, "play", false);
  if (!puzzle.start) actions.newLevel();
}

function arrive() {
  const address = location.hash;
  act(() => follow(address).catch((error) => pick().finally(() => Promise.reject(error))));
}

// `read` takes what the action needs from the event at once, since the action may have to wait its turn.
function on(id, kind, action, read = () => undefined) {
  $(id).addEventListener(kind, (event) => {
    if (kind === "submit") event.preventDefault();
    const given = read(event.target);
    act(() => action(given));
  });
}

const buttons = {
  solve: actions.solve,
  hint: () => actions.solve({ isHint: true }),
  closest: () => actions.solve({ closest: true }),
  undo: actions.undo,
  reset: actions.reset,
  clear: actions.clear,
  load: actions.useText,
  copy: actions.copy,
  save: actions.save,
  next: actions.nextPupil,
  resume: () => actions.refresh(true),
  pick: () => (history.pushState(null, "", PICKER), pick()),
};
for (const [id, action] of Object.entries(buttons)) on(id, "click", action);
on("modes", "change", actions.setMode, (radio) => radio.value);
on("rules", "change", actions.change, changeOf);
on("steps", "change", actions.tick, (box) => Number(box.value));
on("pupil", "change", showLights);
on("level", "submit", actions.newLevel);
on("begin", "submit", async (sizes) => open((await ask("begin", sizes)).puzzle, "teach"), (form) => Object.fromEntries(new FormData(form)));
on("file", "change", async (file) => file && open(await file.text(), "edit"), (input) => input.files[0]);
$("open").addEventListener("click", () => Object.assign($("file"), { value: "" }).click());
$("practice").addEventListener("toggle", showPars);
listen({
  click: (...how) => act(() => actions.click(...how)),
  type: (node, key) => puzzle.symbols.includes(key) && act(() => actions.type(node, key)),
  point,
});

addEventListener("popstate", arrive);
arrive();
