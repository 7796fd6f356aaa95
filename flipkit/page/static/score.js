// The presses made, the level's par, and the best win at it.

import { $, plural } from "./dom.js";
import { costOf, pressesIn } from "./game.js";
import { ask } from "./server.js";

let par = null; // a level, the search for its answer, and then that answer
let shown = null;

// The search that is under way for this very board, if any, so that Solve need not start a second.
export const searchFor = (game) => (game.runs.length === 0 ? par.search : null);

// Par is looked for only in play, so that each edit does not start a search.
export function showScore(game, puzzle) {
  const level = JSON.stringify([game.source, game.start]);
  if (par?.level !== level) {
    par?.stopper.abort();
    par = { level, stopper: new AbortController() };
  }
  if (!par.search && !par.status && (game.mode === "play" || game.runs.length)) {
    const mine = par;
    mine.search = ask("solve", { ...game.source, board: game.start }, mine.stopper.signal);
    mine.search.catch(() => ({})).then((answer) => Object.assign(mine, answer, { search: null }) === par && write(...shown));
  }
  write(...(shown = [game, puzzle]));
}

function write({ runs, best, shortfall }, puzzle) {
  const cost = puzzle.costs.some((each) => each > 1) ? `, cost ${costOf(puzzle, runs)}` : "";
  const fewest = par.missed?.length ?? 0;
  const pars = { optimal: `par ${par.cost}${fewest ? `, missing ${fewest}` : ""}`, feasible: `par at most ${par.cost}`, unsolvable: "impossible" };
  $("score").textContent = [plural(pressesIn(runs), "press") + cost, pars[par.status]].filter(Boolean).join(" · ");
  const isProved = par.status === "optimal";
  const done = best?.missed === 0 ? "Solved" : isProved && best?.missed === fewest && "As close as can be";
  const notYet = shortfall ? `The lights are right, but ${shortfall}.` : "";
  $("win").textContent = !done ? notYet : !isProved ? `${done}!` : best.cost === par.cost ? `${done} at par!` : `${done}, ${best.cost - par.cost} over par.`;
}
