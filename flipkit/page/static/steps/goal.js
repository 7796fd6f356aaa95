// The second step: how the solved board looks. A click changes one light of it.

import { change, goalKind } from "../changes.js";
import { $, add } from "../dom.js";
import { puzzle } from "../game.js";
import { go } from "../path.js";
import { on } from "../turns.js";
import { backwardClicks, stateAfter } from "./lights.js";

const MOST_FILLS = 8; // states offered as "All ..."
let shown = null;

// A light's state is null where any will do, and "=" where it must be like all the others.
const states = () => (puzzle.goal === "uniform" ? puzzle.states.map(() => "=") : puzzle.goal);

export default {
  prompt: () =>
    'How must your game look when it is solved? Choose one of the "All" goals, or click the lights into a pattern. ? is any state.',
  states,
  isEdited: () => true,
  direction: backwardClicks,
  click(node, how) {
    const pattern = states().map((state) => (state === "=" ? 0 : state));
    const any = puzzle.states[node.light]; // it comes after the last state
    const state = stateAfter(node, how, pattern[node.light] ?? any, any + 1);
    return state !== null && change({ goal: pattern.with(node.light, state === any ? null : state) });
  },
  status: () => puzzle.notes[0],
  main: () => ["Next: your board", () => go("board")],

  show() {
    if (shown !== puzzle.symbols.join() + puzzle.states) offerFills();
    for (const button of $("fills").children)
      button.setAttribute("aria-pressed", button.value === String(goalKind(puzzle)));
  },
};

function offerFills() {
  shown = puzzle.symbols.join() + puzzle.states;
  $("fills").replaceChildren();
  const common = puzzle.symbols.slice(0, Math.min(MOST_FILLS, ...puzzle.states));
  common.forEach((symbol, state) => add($("fills"), "button", { value: state }, `All ${symbol}`));
  if (new Set(puzzle.states).size === 1) add($("fills"), "button", { value: "uniform" }, "All the same");
}

on(
  "fills",
  "click",
  (value) => value && change({ goal: value === "uniform" ? value : Number(value) }),
  (button) => button.value,
);
