// The third step: the board that the player's game shows now. A click changes one light of it.

import { sentences } from "../dom.js";
import { blank, edit, game, isUntaught, placed, puzzle } from "../game.js";
import { go, solve } from "../path.js";
import { on } from "../turns.js";
import { backwardClicks, howToClick, stateAfter } from "./lights.js";

const take = async (given, fields) => edit({ ...(await placed(game.source, given)), ...fields });

export default {
  prompt: () =>
    sentences(
      "Make this board match your game as it is now.",
      howToClick(),
      puzzle.lattice && "Or paste, drop or choose a screenshot.",
    ),
  states: () => game.start,
  isEdited: true,
  direction: backwardClicks,
  take,
  click(node, how) {
    const state = stateAfter(node, how, game.start[node.light], puzzle.states[node.light]);
    return state !== null && take(game.start.with(node.light, state));
  },
  status: () => puzzle.notes[0],
  main: () => (isUntaught() ? ["Next: teach the switches", () => go("teach")] : ["Solve", solve]),
};

on("clear", "click", () => take(blank(puzzle), { picture: null }));
