// Shows the game in hand.

import { marksOf, showAnswer } from "./answer.js";
import { showBoard } from "./board.js";
import { $, add, plural } from "./dom.js";
import { picture } from "./drawing.js";
import { canUndo, current } from "./memory.js";
import { goalKind, showRules } from "./rules.js";
import { showScore } from "./score.js";
import { ask, recall } from "./server.js";

const MOST_NAMED = 12;
const PROMPTS = {
  play: "Click a switch to press it. Point at one, or choose Look, to see what it changes.",
  edit: "Click the lights until they match your game, then choose Solve.",
  look: "Tap a switch to see what it changes. Nothing is pressed.",
  goal: "Click the lights until they show the goal. A light marked ? may end in any state.",
  teach: "Try this switch in your game, and click each light that it changes.",
};

export let puzzle = null; // as the server describes it
let pointed = null; // a node and its direction, and then what pressing it would do

export const isFlipped = () => puzzle.symbols.length === 2 && !puzzle.controls.ends; // so up and down are alike
const signed = (step) => (step < 0 ? `−${-step}` : `+${step}`);

export async function show() {
  const game = current();
  const described = await recall("describe", game.source);
  if (described !== puzzle) showPuzzle((puzzle = described));
  document.title = puzzle.name;
  document.querySelector(`[name=mode][value=${game.mode}]`).checked = true;
  const isCycled = game.mode === "teach" && !isFlipped();
  $("prompt").textContent = PROMPTS[game.mode] + (isCycled ? " Click again if it goes the other way, and again for no change." : "");
  $("lesson").hidden = game.mode !== "teach";
  $("directions").hidden = game.mode === "teach" || (["edit", "goal"].includes(game.mode) ? puzzle.symbols.length === 2 : !puzzle.controls.reversible);
  $("undo").setAttribute("aria-disabled", !canUndo());
  $("reset").setAttribute("aria-disabled", game.runs.length === 0);
  showAnswer(game, puzzle);
  showScore(game, puzzle);
  showPars();
  point(pointed?.node, pointed?.backward);
  showLights();
}

function showPuzzle() {
  for (const id of ["name", "description", "facts"]) $(id).textContent = puzzle[id];
  $("notes").replaceChildren();
  for (const note of puzzle.notes) add($("notes"), "li", {}, note);
  if (!$("target").toggleAttribute("hidden", goalKind(puzzle) !== "picture")) picture($("target"), puzzle, puzzle.goal);
  $("teachable").hidden = !puzzle.effects;
  $("stride").hidden = isFlipped();
  const pupil = $("pupil").selectedIndex;
  $("pupil").replaceChildren();
  for (const node of puzzle.effects ? puzzle.nodes : []) if (node.switch !== null) add($("pupil"), "option", { value: node.switch }, node.name);
  $("pupil").selectedIndex = Math.max(0, Math.min(pupil, $("pupil").length - 1));
  showRules(puzzle);
  pointed = null;
}

export function showLights() {
  const game = current();
  const [isGoal, isLesson, pupil] = [game.mode === "goal", game.mode === "teach", Number($("pupil").value)];
  const states = isGoal ? goalBoard() : game.board;
  const marks = isGoal || isLesson ? () => ({}) : marksOf(game, puzzle);
  const steps = new Map(isLesson ? puzzle.effects[pupil] : pointed?.steps);
  showBoard(puzzle, (node) => {
    const [look, step] = [{ state: states[node.light], ...marks(node) }, steps.get(node.light)];
    const said = [
      node.name,
      node.light !== null && `is ${puzzle.symbols[look.state] ?? "any"}`,
      puzzle.locked[node.switch] && "locked",
      look.ring && `to press ${look.ring}`,
      look.diamond && `marked ${look.diamond}`,
      look.cross && "missed",
      isLesson && step && `changed by ${step}`,
    ];
    const change = step && (isFlipped() && step % 2 ? "±" : signed(step));
    return { ...look, change, chosen: isLesson && node.switch === pupil, said: said.filter(Boolean).join(", ") };
  });
  $("preview").textContent = pointed?.sentence ?? "";
}

export const goalBoard = () => (puzzle.goal === "uniform" ? puzzle.states.map(() => 0) : puzzle.goal);

// Show what pressing the node would change; with no node, stop showing it.
export async function point(node, backward = false) {
  const [game, wasShown] = [current(), pointed?.steps];
  const isSwitch = node && node.switch !== null && ["play", "look"].includes(game.mode);
  const mine = (pointed = isSwitch ? { node, backward } : null);
  if (!mine) return wasShown && showLights();
  mine.steps = wasShown && [];
  const runs = [[backward ? ~node.switch : node.switch, 1]];
  const { steps = [], refusal } = await ask("play", { ...game.source, board: game.board, earlier: game.runs, runs }).catch(() => ({}));
  if (pointed !== mine) return;
  const names = steps.length > MOST_NAMED ? plural(steps.length, "light") : steps.map(([light]) => puzzle.nodes[light].name).join(" · ");
  Object.assign(mine, { steps, sentence: refusal ?? `${node.name}${backward ? " backward" : ""} changes ${names || "nothing"}` });
  showLights();
}

// This is a search, so it waits until the player looks.
export async function showPars() {
  const shown = puzzle;
  if (!$("practice").open) return;
  $("pars").textContent = "Finding which pars exist…";
  const { sentence } = await recall("pars", current().source).catch(() => ({ sentence: "" }));
  if (shown === puzzle) $("pars").textContent = sentence;
}
