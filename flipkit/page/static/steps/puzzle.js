// The first step: the puzzle's size and rules. A click only shows what a switch does.

import { GOAL_LOST, change, goalKind, switchTo } from "../changes.js";
import { $, offer, say, sentences } from "../dom.js";
import { game, isUntaught, puzzle } from "../game.js";
import { go } from "../path.js";
import { point } from "../preview.js";
import { ask, recall } from "../ask.js";
import { showSketch } from "../sketch.js";
import { on } from "../turns.js";
import { moveAt, noMoveAt } from "./presses.js";

const ARRANGEMENT = ["rows", "columns", "buttons"];
const controls = [...$("rules").querySelectorAll("[name]")];
let shown = null;

export default {
  prompt() {
    if (isUntaught())
      return "Fill in the form for your game: its lights, their states, and whether things turn back or jam.";
    if (puzzle.pieces.length)
      return "Set your game's size and states, and draw its pieces. A click on the board only shows where the chosen piece would lie.";
    const mend = puzzle.effects ? "change the rules, or choose Teach mine" : "change the rules";
    return `Set your game's size. Press a switch there, and click the same one here: that only shows what it changes. If they differ, ${mend}.`;
  },
  states: () => game.board,
  moveAt: (node, how) => (isUntaught() ? null : moveAt(node, { ...how, notch: null })),
  click(node, how) {
    if (isUntaught()) return say("You will set the lights in the step Board, and teach the switches after that.");
    return moveAt(node, how) === null ? say(noMoveAt(node)) : point(node, how);
  },
  status() {
    const { reversible, ends } = puzzle.controls;
    return isUntaught()
      ? `${puzzle.facts}. ${reversible ? "Things turn" : "Nothing turns"} back, and ${ends ? "things jam" : "nothing jams"}.`
      : "";
  },
  second: () => Boolean(puzzle.effects) && !isUntaught() && ["Teach mine", forget],
  main: () => ["Next: the goal", () => (check(), go("goal"))],
  check,

  show() {
    showSketch();
    const isNew = shown !== puzzle;
    shown = puzzle;
    offer($("rules").elements.toggles, Object.entries(puzzle.controls.rules), puzzle.controls.toggles);
    for (const control of controls) {
      const value = puzzle.controls[control.name];
      control.closest("label").hidden = value === null;
      if (isNew) control.setCustomValidity("");
      if (control.type === "checkbox")
        Object.assign(control, { checked: value === true, indeterminate: value === "some" });
      else if (control.type !== "text" || (isNew && !control.isBeingTyped)) control.value = value;
    }
    $("glossary").hidden = puzzle.controls.rows === null;
  },
};

// A value that was refused stays in its field. Going on would use another value than the one that is shown.
function check() {
  const refused = controls.find((control) => !control.validity.valid);
  refused?.focus();
  if (refused) throw new Error(refused.validationMessage);
}

async function forget() {
  check();
  await switchTo(await ask("forget", game.source), "You will teach the switches after the goal and the board.");
}

async function apply({ name, value }) {
  if (name === "ends") return change({ ends: value ? "stop" : "wrap" });
  if (name === "symbols") return change({ symbols: value ? value.split(/[\s,]+/) : null });
  if (name === "once") return change({ quotas: value ? [{ each: "piece", exactly: 1 }] : null });
  if (!ARRANGEMENT.includes(name)) return change({ [name]: value });
  if (value && Number(value) === puzzle.controls[name]) return;
  const { rows, columns, buttons } = puzzle.controls;
  const source = await ask("rearrange", { ...game.source, rows, columns, buttons, [name]: value });
  const next = await recall("describe", source);
  const isForgotten = !isUntaught() && next.unseen.length > 0;
  const teaching = "What these switches do is not known, so you will teach them after the goal and the board.";
  await switchTo(source, sentences(isForgotten && teaching, goalKind(next) !== goalKind(puzzle) && GOAL_LOST));
}

async function use({ control, ...asked }) {
  control.setCustomValidity("");
  await apply(asked).catch((error) => {
    if (control.type === "text") control.setCustomValidity(error.message);
    throw error;
  });
}

function changeOf(control) {
  control.isBeingTyped = false;
  return { control, name: control.name, value: control.type === "checkbox" ? control.checked : control.value.trim() };
}

on("rules", "change", use, changeOf);
$("rules").addEventListener("input", ({ target }) => (target.isBeingTyped = true));
