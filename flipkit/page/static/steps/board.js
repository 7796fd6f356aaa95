// The third step: the board that the player's game shows now. A click changes one light of it.

import { plural, sentences } from "../dom.js";
import { blank, game, isFinished, isUntaught, placed, pressesIn, puzzle, record, spent } from "../game.js";
import { go, solve } from "../path.js";
import { boardOf, mended } from "../reading.js";
import { on } from "../turns.js";
import { backwardClicks, howToClick, stateAfter } from "./lights.js";

const isShown = (board) => board.join() === game.board.join();

// A board that only confirms this one leaves its answer alone.
async function take(given, fields) {
  const start = await placed(game.source, given, spent());
  await record(isShown(start.board) ? fields : { ...start, ...fields });
}

export default {
  prompt: () =>
    sentences(
      "Make this board match your game as it is now.",
      howToClick(),
      puzzle.lattice && "Or paste, drop or choose a screenshot.",
    ),
  states: () => game.board,
  isEdited: () => true,
  direction: backwardClicks,
  take,
  click(node, how) {
    const state = stateAfter(node, how, game.board[node.light], puzzle.states[node.light]);
    if (state === null) return;
    const isMend = game.picture && isShown(boardOf(game.picture)); // no press has been made since it was taken
    return take(game.board.with(node.light, state), isMend ? { picture: mended(game.picture, node.light, state) } : {});
  },
  status: () =>
    spent().length
      ? `The ${plural(pressesIn(spent()), "press")} so far will count as used. For a new game, choose Clear.`
      : puzzle.notes[0],
  main() {
    if (isUntaught()) return ["Next: teach the switches", () => go("teach")];
    return game.runs.length && !isFinished() ? ["Back to the answer", () => go("answer")] : ["Solve", solve];
  },
};

on("clear", "click", async () => record({ ...(await placed(game.source, blank(puzzle))), picture: null }));
