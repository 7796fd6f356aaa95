// Changes to the puzzle itself. The board and the goal are kept while they still fit, and the player is told if not.

import { say, sentences } from "./dom.js";
import { blank, edit, game, placed, puzzle } from "./game.js";
import { recall } from "./ask.js";

export const GOAL_LOST = "The goal no longer fits, so it was reset.";

// "uniform", the one state that every light must reach, or "pattern".
export function goalKind({ goal }) {
  if (goal === "uniform") return goal;
  return goal.every((state) => state !== null && state === goal[0]) ? goal[0] : "pattern";
}

// `asked` has new values by their keys in a puzzle file.
export async function change(asked) {
  const kind = goalKind(puzzle);
  const fewestStates = Math.min(
    ...String(asked.states ?? Infinity)
      .split(",")
      .map(Number),
  );
  const isGoalLost =
    "size" in asked ? kind === "pattern" : kind !== "uniform" && puzzle.goal.some((state) => state >= fewestStates);
  const changes = { ...game.source.changes, ...asked };
  if (isGoalLost) changes.goal = 0;
  if ("symbols" in asked) changes.goal = kind === "pattern" ? puzzle.goal : kind; // a file gives its goal in the old symbols
  if ("states" in asked && changes.symbols) changes.symbols = null;
  await switchTo({ ...game.source, changes }, isGoalLost && GOAL_LOST);
}

export async function switchTo(source, news) {
  const next = await recall("describe", source);
  const isSameShape = next.states.length === game.start.length && next.lattice?.columns === puzzle.lattice?.columns;
  const fits = isSameShape && game.start.every((state, light) => state < next.states[light]);
  const isLost = !fits && game.start.some(Boolean);
  const start = await placed(source, fits ? game.start : blank(next));
  const isTaught = game.isTaught || next.unseen.length > 0;
  await edit({ ...start, isTaught, piece: 0, ...(!fits && { picture: null, colours: null }) });
  say(sentences(news, isLost && "Your board no longer fits, so it was cleared. Undo brings it back."));
}
