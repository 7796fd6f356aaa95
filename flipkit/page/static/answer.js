// An answer, as steps to tick off and as marks on the board.

import { $, add } from "./dom.js";
import { remaining, switchOf } from "./game.js";

let listed = null;

// A hint shows only the first step.
const isShown = ({ isHint }, step) => !isHint || step === 0;

export function showAnswer(game, puzzle) {
  const [{ answer }, left] = [game, remaining(game, puzzle)];
  $("answer").hidden = !answer;
  if (!answer) return;
  if (listed !== answer) list((listed = answer), puzzle);
  $("how").textContent = left ? how(answer, puzzle) : "Your last presses left this answer. Undo them, or solve again from here.";
  $("closest").hidden = !left || answer.status !== "unsolvable";
  $("steps").hidden = !left;
  if (!left) return;
  $("steps").querySelectorAll("input").forEach((box, step) => {
    box.checked = !left[step];
    box.indeterminate = 0 < left[step] && left[step] < answer.runs[step][1];
  });
}

function list(answer, puzzle) {
  const names = new Map(puzzle.nodes.map((node) => [node.switch, node.name]));
  $("verdict").textContent = answer.sentence;
  $("steps").replaceChildren();
  answer.runs.forEach(([move, times], step) => {
    if (!isShown(answer, step)) return;
    const label = add(add($("steps"), "li"), "label");
    add(label, "input", { type: "checkbox", value: step });
    const words = [puzzle.ordered && `${step + 1}.`, "Press", names.get(switchOf(move)), move < 0 && "backward", times > 1 && `· ${times} times`];
    label.append(` ${words.filter(Boolean).join(" ")}`);
  });
}

function how(answer, puzzle) {
  const hasRuns = answer.runs.length > 0;
  const isCells = puzzle.nodes.every((node) => node.switch === null || /^\d+,\d+$/.test(node.name));
  const sentences = [
    answer.weights.length && "Diamonds mark those lights.",
    isWeighted(answer) && "A badge is its light's weight.",
    answer.status === "unsolvable" && "Check the board and the rules against your game: one wrong light is enough.",
    answer.status === "unknown" && "Try again, since the first search of its kind is slow. For a longer search, save the puzzle and give the file to flipkit solve.",
    hasRuns && (puzzle.ordered ? "Keep to this order; the ring marks the next switch." : "Press the ringed switches, in any order."),
    answer.runs.some(([, times]) => times > 1) && "A badge counts the presses left.",
    answer.runs.some(([move]) => move < 0) && "A − means backward.",
    hasRuns && isCells && "2,3 means row 2, place 3.",
    answer.missed.length && "A cross marks each light that will end up wrong.",
  ];
  return sentences.filter(Boolean).join(" ");
}

const isWeighted = ({ weights }) => new Set(weights.filter(Boolean)).size > 1;

// A function from a node to its marks.
export function marksOf(game, puzzle) {
  const [{ answer }, left] = [game, remaining(game, puzzle)];
  if (!left) return () => ({});
  const due = answer.runs.map(([move], step) => [move, isShown(answer, step) && left[step]]).filter(([, times]) => times);
  const counts = new Map(due.slice(0, puzzle.ordered ? 1 : Infinity).map(([move, times]) => [switchOf(move), move < 0 ? -times : times]));
  const [missed, weighted] = [new Set(answer.missed), isWeighted(answer)];
  return (node) => {
    const [count, weight] = [counts.get(node.switch), answer.weights[node.light]];
    const badge = count < 0 ? `−${-count}` : count > 1 ? `×${count}` : weighted && weight ? `${weight}` : "";
    return { ring: count, diamond: weight, cross: missed.has(node.light), badge };
  };
}
