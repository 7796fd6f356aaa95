// Changes to the puzzle itself. The board and the goal are kept while they still fit, and the player is told if not.

import { ask, recall } from "./ask.js";
import { say, sentences } from "./dom.js";
import { blank, game, isUntaught, placed, puzzle, record, spent } from "./game.js";

export const GOAL_LOST = "The goal no longer fits, so it was reset.";
const STEPS_LOST = "What you taught was worked out for the old setting, so you will teach the switches again.";

// "uniform", the one state that every light must reach, or "pattern".
export function goalKind({ goal }) {
  if (goal === "uniform") return goal;
  return goal.every((state) => state !== null && state === goal[0]) ? goal[0] : "pattern";
}

const withChanges = (source, changes) => ({ ...source, changes: { ...source.changes, ...changes } });

// `asked` has new values by their keys in a puzzle file.
export async function change(asked) {
  if ("size" in asked || "states" in asked) return resize(asked);
  // A file gives its goal in the old symbols.
  await amend(asked, "symbols" in asked ? { goal: goalAsNumbers() } : {}, "ends" in asked);
}

const goalAsNumbers = () => (goalKind(puzzle) === "pattern" ? puzzle.goal : goalKind(puzzle));

async function resize(asked) {
  const symbols = "states" in asked && game.source.changes.symbols ? { symbols: null } : {};
  const next = await recall("describe", withChanges(game.source, { ...asked, ...symbols, goal: 0 }));
  if (Object.keys(asked).every((key) => next.controls[key] === puzzle.controls[key])) return; // only the spelling is new
  const kind = goalKind(puzzle);
  const isGoalLost =
    "size" in asked
      ? kind === "pattern"
      : kind !== "uniform" && puzzle.goal.some((state, at) => state >= next.states[at]);
  await amend(
    asked,
    { ...symbols, goal: isGoalLost ? 0 : goalAsNumbers() },
    "states" in asked,
    isGoalLost && GOAL_LOST,
  );
}

// A step that was seen is known only up to whole turns: of three states, two on is one back. So it is forgotten if the
// turn changes.
async function amend(asked, implied, changesTurn, news) {
  const isForgotten = changesTurn && game.isTaught && !isUntaught();
  const source = isForgotten ? await ask("forget", game.source) : game.source;
  await switchTo(withChanges(source, { ...asked, ...implied }), sentences(isForgotten && STEPS_LOST, news));
}

export async function switchTo(source, news) {
  const next = await recall("describe", source);
  const isKept = (key) => next[key].join() === puzzle[key].join();
  const isSameShape = next.states.length === game.board.length && next.lattice?.columns === puzzle.lattice?.columns;
  const fits = isSameShape && game.board.every((state, light) => state < next.states[light]);
  const isLost = !fits && game.board.some(Boolean);
  const start = await placed(source, fits ? game.board : blank(next), fits && isKept("switches") ? spent() : []);
  await record({ ...start, jams: [], piece: 0, ...(!(fits && isKept("states")) && { picture: null, colours: null }) });
  say(sentences(news, isLost && "Your board no longer fits, so it was cleared. Undo brings it back."));
}
