// From one game to the next. The server makes every press; this only keeps count.

import { ask, recall } from "./server.js";

export const switchOf = (move) => Math.max(move, ~move);
export const pressesIn = (runs) => runs.reduce((sum, [, times]) => sum + times, 0);
export const costOf = (puzzle, runs) => runs.reduce((sum, [move, times]) => sum + times * puzzle.costs[switchOf(move)], 0);
export const blank = (puzzle) => puzzle.states.map(() => 0);

// A game at its start, from states or from board text.
export async function begun(source, given, mode) {
  const { board, text } = await ask("play", { ...source, board: given });
  return { source, start: board, runs: [], board, text, best: null, answer: null, mode };
}

export const pressed = (game, runs) => played(game, game.board, game.runs, runs);
export const replayed = (game, runs) => played(game, game.start, [], runs);

// Presses that fall short of a quota are no win, whatever the lights show.
async function played(game, from, earlier, made) {
  const { board, text, missed, refusal, shortfall } = await ask("play", { ...game.source, board: from, earlier, runs: made });
  if (refusal) throw new Error(refusal);
  const runs = [...earlier, ...made];
  const now = { missed: missed.length, cost: costOf(await recall("describe", game.source), runs) };
  const isBetter = !shortfall && (!game.best || (now.missed - game.best.missed || now.cost - game.best.cost) < 0);
  return { ...game, runs, board, text, best: isBetter ? now : game.best, shortfall: now.missed ? "" : shortfall };
}

// For each step of the answer, the presses still to make; null if there is no answer, or the player has left it.
export function remaining({ answer, runs }, { ordered }) {
  if (!answer) return null;
  const left = answer.runs.map(([, times]) => times);
  for (const [move, times] of runs.slice(answer.after)) {
    const step = ordered ? left.findIndex(Boolean) : answer.runs.findIndex(([planned]) => planned === move);
    if (answer.runs[step]?.[0] !== move || left[step] < times) return null;
    left[step] -= times;
  }
  return left;
}

// The game with a step of its answer made, or taken back. Where order matters, so are the steps before or after it.
export function ticked(game, puzzle, step) {
  const [{ answer, runs }, left] = [game, remaining(game, puzzle)];
  if (left[step]) {
    const isDue = ([, times], at) => times && (at === step || (puzzle.ordered && at < step));
    return pressed(game, answer.runs.map(([move], at) => [move, left[at]]).filter(isDue));
  }
  const others = runs.slice(answer.after).filter(([move]) => move !== answer.runs[step][0]);
  return replayed(game, [...runs.slice(0, answer.after), ...(puzzle.ordered ? answer.runs.slice(0, step) : others)]);
}
