// The controls that change the puzzle.

import { $, add } from "./dom.js";

const MOST_GOALS = 16; // states offered as "every light at"

const controls = () => [...$("rules").querySelectorAll("[name]")];

function offer(select, options) {
  select.replaceChildren();
  for (const [value, words] of options) add(select, "option", { value }, words);
}

// "uniform", the one state that every light must reach, or "picture".
export function goalKind({ goal }) {
  if (goal === "uniform") return goal;
  return goal.every((state) => state !== null && state === goal[0]) ? goal[0] : "picture";
}

export function showRules(puzzle) {
  const values = { ...puzzle.controls, goal: goalKind(puzzle) };
  const fills = [...puzzle.symbols.entries()].filter(([state]) => state < MOST_GOALS || state === values.goal);
  const goals = fills.map(([state, symbol]) => [state, `every light at ${symbol}`]);
  offer($("rules").querySelector("[name=goal]"), [...goals, ["uniform", "every light the same"], ["picture", "a picture that I click in"]]);
  offer($("rules").querySelector("[name=toggles]"), Object.entries(values.rules));
  for (const control of controls()) {
    control.closest("label").hidden = values[control.name] === null;
    control[control.type === "checkbox" ? "checked" : "value"] = values[control.name];
  }
}

// The change that a control asks for, as the server takes it.
export function changeOf({ name, type, checked, value }) {
  if (name === "ends") return { ends: checked ? "stop" : "wrap" };
  if (name === "goal") return { goal: /^\d+$/.test(value) ? Number(value) : value };
  return { [name]: type === "checkbox" ? checked : value.trim() };
}

// A goal that was clicked in, or that names a state, may not outlast a change of size or states.
export function withChange(puzzle, changes, change) {
  const kind = goalKind(puzzle);
  const isLost = "size" in change ? kind === "picture" : "states" in change && kind !== "uniform" && puzzle.goal.some((state) => state >= parseInt(change.states));
  return { ...changes, ...(isLost && { goal: 0 }), ...change };
}
