// The last step: the answer, as marks on the board and as steps to tick off. A click on a ringed switch makes its
// press.
//
// It adds to the game: `answer`, as flipkit gave it; and `working`, its text once that has been asked for.

import { $, add, plural, say, sentences, write } from "../dom.js";
import { foreseen, game, played, pressed, pressesIn, puzzle, record, switchOf, update } from "../game.js";
import { go, solve } from "../path.js";
import { drawPiece } from "../pieces.js";
import { ask } from "../ask.js";
import { later, on, redraw } from "../turns.js";
import { badgeOf, instruction, isSlider, pieceOf } from "./presses.js";

let listed = null; // the answer whose steps are in the list
let coming = {}; // a game, and then what its next step will do

const hasPieces = () => puzzle.pieces.length > 0;
const isWeighted = ({ weights }) => new Set(weights.filter(Boolean)).size > 1;

// The steps of the answer, each with the presses that are still to make.
function remaining() {
  const left = game.answer.runs.map(([move, times]) => [move, times]);
  for (const [move, times] of game.runs) left.find(([planned, count]) => planned === move && count)[1] -= times;
  return left;
}

// The steps that are marked. Only the next one is if order matters, or if pieces would lie over each other.
const due = () =>
  remaining()
    .filter(([, times]) => times)
    .slice(0, puzzle.ordered || hasPieces() ? 1 : Infinity);

function runAt(node) {
  if (hasPieces()) return coming.steps?.some(([light]) => light === node.light) && due()[0];
  return due().find(([move]) => switchOf(move) === node.switch);
}

export default {
  prompt() {
    const { status, runs } = game.answer;
    if (status === "unsolvable") return whatToCheck();
    if (!runs.length) return "";
    if (hasPieces())
      return "In your game, put the next piece over the ringed lights. Then click one of them here, to tick it off.";
    const which = puzzle.ordered
      ? "press the ringed switch; the order matters"
      : "press the ringed switches, in any order";
    return `In your game, ${which}. A click on a ring here ticks off one press.`;
  },
  states: () => game.board,

  marks() {
    const { answer } = game;
    const [runs, missed, weighted] = [
      new Map(due().map((run) => [switchOf(run[0]), run])),
      new Set(answer.missed),
      isWeighted(answer),
    ];
    return (node) => {
      const [run, weight] = [hasPieces() ? runAt(node) : runs.get(node.switch), answer.weights[node.light]];
      return {
        ring: Boolean(run),
        diamond: weight,
        cross: missed.has(node.light),
        badge: run ? badgeOf(...run) : weighted && weight && `${weight}`,
      };
    };
  },

  async click(node) {
    const run = runAt(node);
    if (run) return record(await pressed([[run[0], 1]]));
    say(`${node.name} is not ringed, so nothing was pressed. To change a light, go to the step Board.`);
  },

  status() {
    const [[next], { runs, missed }] = [due(), game.answer];
    if (!next)
      return runs.length
        ? `That was the last press. Your game should now be ${missed.length ? "as close as it can be" : "solved"}!`
        : "";
    const own = puzzle.nodes.find((node) => node.switch === switchOf(next[0]))?.light ?? null;
    const isTold =
      own !== null && puzzle.reversible[switchOf(next[0])] && coming.board && coming.board[own] !== game.board[own];
    const done = remaining().filter(([, times]) => !times).length;
    return `Step ${done + 1} of ${runs.length}: ${instruction(next)}${isTold ? `, so that it shows ${puzzle.symbols[coming.board[own]]}` : ""}.`;
  },
  isWon: () => game.answer.runs.length > 0 && !due().length,

  second() {
    const { status, closest, runs } = game.answer;
    if (runs.length && !due().length) return ["It failed", troubleshoot];
    if (puzzle.unseen.length) return ["Teach more", () => go("teach")];
    return status === "unsolvable" && !closest && !puzzle.controls.closest && ["Get closest", () => solve(true)];
  },
  main: () =>
    due().length
      ? ["I did that", async () => record(await pressed(due().slice(0, 1)))]
      : ["Change the board", () => go("board")],

  show() {
    const { answer } = game;
    if (coming.game !== game) foresee();
    if (listed !== answer) list((listed = answer));
    write("verdict", answer.sentence);
    const used = game.earlier.length && `It counts your ${plural(pressesIn(game.earlier), "earlier press")} as used.`;
    write("advice", sentences(used, answer.advice));
    write("how", how(answer));
    write("working", game.working);
    $("show-working").hidden = Boolean(game.working);
    const boxes = $("steps").querySelectorAll("input");
    remaining().forEach(([, left], step) =>
      Object.assign(boxes[step], { checked: !left, indeterminate: 0 < left && left < answer.runs[step][1] }),
    );
  },
};

function whatToCheck() {
  const mayBeDeadEnd = game.isTaught && (puzzle.controls.ends || puzzle.ordered);
  return sentences(
    puzzle.unseen.length && "No way was found to try the other switches from here.",
    mayBeDeadEnd && "If this is a dead end, reset your game and copy it in the step Board. What you taught is kept.",
    "Check the board, the goal and the rules against your game: one wrong light is enough.",
  );
}

async function troubleshoot() {
  await go("puzzle");
  say(
    "Then your game differs somewhere. Go through the steps again: test a few switches here, check the goal, and copy the board as it is now.",
  );
}

async function foresee() {
  const [mine, [next]] = [(coming = { game }), due()];
  if (!next || !(hasPieces() || puzzle.reversible[switchOf(next[0])])) return;
  Object.assign(mine, await foreseen(next).catch((error) => say(error.message, true)));
  redraw();
}

function list({ runs }) {
  $("steps").replaceChildren();
  runs.forEach(([move, times], step) => {
    const label = add(add($("steps"), "li"), "label");
    add(label, "input", { type: "checkbox", value: step });
    const [verb, name, isUpDown] = [
      hasPieces() ? "Put down" : "Press",
      puzzle.switches[switchOf(move)],
      isSlider(switchOf(move)),
    ];
    const words = isUpDown ? ["Move", name, move < 0 ? "down" : "up"] : [verb, name, move < 0 && "backward"];
    label.append(sentences(" ", puzzle.ordered && `${step + 1}.`, ...words, times > 1 && `· ${times} times`));
    if (hasPieces()) drawPiece(label, puzzle.pieces[pieceOf(move)]);
  });
}

function how(answer) {
  return sentences(
    answer.weights.length && "Diamonds mark the lights that the proof counts.",
    isWeighted(answer) && "A badge is its light's weight.",
    answer.runs.some(([, times]) => times > 1) && "A badge counts the presses left.",
    answer.runs.some(([move]) => move < 0) && "A − means backward.",
    answer.runs.length && puzzle.lattice && /\d,\d+$/.test(puzzle.switches[0]) && "2,3 means row 2, column 3.",
    answer.runs.length && hasPieces() && "After the @ is the top left corner of the piece's rectangle.",
    answer.missed.length && "A cross marks each light that will end up wrong.",
  );
}

// Make a step, or take it back. Where order matters, the steps before it are made too, or those after it taken back.
async function tick(step) {
  const [left, { runs }] = [remaining(), game.answer];
  if (left[step][1])
    return record(
      await pressed(left.filter(([, times], at) => times && (at === step || (puzzle.ordered && at < step)))),
    );
  await record(
    await played(puzzle.ordered ? runs.slice(0, step) : game.runs.filter(([move]) => move !== runs[step][0])),
  );
}

function showWorking() {
  const question = (signal) =>
    ask("working", { ...game.source, board: game.start, earlier: game.earlier, closest: game.answer.closest }, signal);
  later("Writing the working…", question, async ({ text }) => {
    await update({ working: text });
    redraw();
    $("working").scrollIntoView();
  });
}

on("steps", "change", tick, (box) => Number(box.value));
on("show-working", "click", showWorking);
