// The player's game, with its history. flipkit makes every press, in Python; this only keeps what it answered.
//
// A game is never changed in place. Every step draws from the one game, `past` lists what it was before each change,
// and all of that is stored before it is shown. So Undo, Back, Forward and a reload each just take up a whole game.
//
//   id, step           its entry in the browser's history, and where the player is
//   source             the puzzle, as flipkit takes it
//   start, text        the board that the player last gave, as states and as text
//   runs, board        the moves made since, as [move, times], and where they led; a backward move is ~switch
//   earlier            runs that were made before the start, and count towards the quotas and the requirements
//   missed, shortfall  how many lights are now wrong, and which quota or requirement is not yet met
//   piece, isBackward  the number of the piece in hand, and whether clicks go backward
//   isTaught           whether the switches' steps come from a lesson
// The steps, and the dialog for a picture, add fields of their own.

import { addressOf, noteLatest } from "./address.js";
import { ask, recall } from "./ask.js";
import { backdropOf } from "./pixels.js";
import { keep, newKey } from "./storage.js";

const MOST_UNDONE = 200;

export let game = null;
export let puzzle = null; // the game's, as flipkit describes it
export let backdrop = null; // the address of the board in the game's picture

export const switchOf = (move) => Math.max(move, ~move);
export const pressesIn = (runs) => runs.reduce((sum, [, times]) => sum + times, 0);
export const blank = ({ states }) => states.map(() => 0);
export const isUntaught = () => puzzle.unseen.length === puzzle.switches.length;
export const isFinished = () => game.runs.length > 0 && pressesIn(game.runs) === pressesIn(game.answer?.runs ?? []);

// The runs that count towards the rules of a game that goes on from here. After a finished answer, a new one begins.
export const spent = () => (puzzle.limitsCounts && !isFinished() ? [...game.earlier, ...game.runs] : []);

// The fields of a game that starts from a board, which is given as states or as text.
export async function placed(source, given, earlier = []) {
  const { board, text, missed, shortfall } = await ask("play", { ...source, board: given, earlier });
  const outdated = { answer: null, hint: null, trial: null, seen: null };
  return { source, start: board, text, earlier, runs: [], board, missed: missed.length, shortfall, ...outdated };
}

// The fields of the game after these runs, made from its start or after those `done`, which led to `from`.
export async function played(runs, done = [], from = game.start) {
  const earlier = [...game.earlier, ...done];
  const { board, missed, refusal, shortfall } = await ask("play", { ...game.source, board: from, earlier, runs });
  if (refusal) throw new Error(refusal);
  return { runs: [...done, ...runs], board, missed: missed.length, shortfall };
}

export const pressed = (runs) => played(runs, game.runs, game.board);

// What a run would do from here: its steps, and the board after it or why it cannot be made.
export const foreseen = (run) => ask("play", { ...game.source, board: game.board, earlier: spent(), runs: [run] });

// Start a game. With `isNew` it gets a new entry in the browser's history, and otherwise it takes the current one.
export async function begin(source, given, fields, isNew) {
  const described = await recall("describe", source);
  const start = await placed(source, given ?? described.start ?? blank(described));
  const isTaught = described.unseen.length > 0;
  await takeUp({ id: newKey(), past: [], piece: 0, jams: [], isTaught, ...start, ...fields }, isNew);
  scrollTo(0, 0);
}

export async function takeUp(next, isNew) {
  const described = await recall("describe", next.source); // a game that cannot be shown is not taken up
  const pictured = next.picture ? await backdropOf(next.picture) : null;
  await keep(next.id, next);
  [game, puzzle, backdrop] = [next, described, pictured];
  try {
    history[isNew ? "pushState" : "replaceState"](game.id, "", addressOf(game));
    noteLatest(game.id);
  } catch {
    // Safari refuses many changes in a short time, and the next one mends the address. Storage may be switched off.
  }
}

// A change of view, which Undo passes over.
export const update = (changes) => takeUp({ ...game, ...changes }, false);

// A change to the game itself, which Undo takes back.
export const record = (changes) =>
  update({ ...changes, past: [...game.past.slice(1 - MOST_UNDONE), { ...game, past: null, draft: null }] });

// It goes back to the step in which the change was made, so it never acts out of sight.
export const undo = () => takeUp({ ...game.past.at(-1), past: game.past.slice(0, -1) }, false);

// `change` is `update` or `record`.
export async function moveTo(step, changes = {}, change = update) {
  await change({ ...changes, step, isBackward: false });
  scrollTo(0, 0);
}
