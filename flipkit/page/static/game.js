// The game in hand. flipkit makes every press, in Python; this only keeps what it answered.
//
// Each game has its own entry in the browser's history, so Back and Forward find it as it was left, even after a
// reload.
//
// A game is never changed in place. It holds:
//   id, step           its entry, and where the player is: puzzle, goal, board, teach, answer or practice
//   source             the puzzle, as flipkit takes it
//   start, text        the board that the player gave, as states and as text
//   runs, board        the moves made since, as [move, times], and where they led; a backward move is ~switch
//   missed, shortfall  how many lights are then wrong, and which quota asks for more presses
//   edits, isBackward  what Undo can restore in this step, and whether its clicks go backward
//   piece, isTaught    the number of the piece in hand, and whether the path has the step Teach
// The steps add fields of their own.

import { addressOf } from "./address.js";
import { ask, recall } from "./ask.js";

const KEY = "flipkit games by id";
const MOST_GAMES = 20;
const MOST_EDITS = 200;

export let game = null;
export let puzzle = null; // the game's, as flipkit describes it

const games = new Map(stored());

export const switchOf = (move) => Math.max(move, ~move);
export const blank = ({ states }) => states.map(() => 0);
export const isUntaught = () => puzzle.unseen.length === puzzle.switches.length;
export const kept = (id) => games.get(id);

// The fields of a game at the start of a board, which is given as states or as text.
export async function placed(source, given) {
  const { board, text, missed, shortfall } = await ask("play", { ...source, board: given });
  return { source, start: board, text, runs: [], board, missed: missed.length, shortfall, answer: null, hint: null };
}

// The fields of the game after these runs, made from its start or after `earlier` ones that led to `from`.
export async function played(runs, earlier = [], from = game.start) {
  const { board, missed, refusal, shortfall } = await ask("play", { ...game.source, board: from, earlier, runs });
  if (refusal) throw new Error(refusal);
  return { runs: [...earlier, ...runs], board, missed: missed.length, shortfall };
}

export const pressed = (runs) => played(runs, game.runs, game.board);

// What a run would do from here: its steps, and the board after it or why it cannot be made.
export const foreseen = (run) => ask("play", { ...game.source, board: game.board, earlier: game.runs, runs: [run] });

// Start a game. With `isNew` it gets a new entry in the history, and otherwise it takes the current one.
export async function begin(source, given, fields, isNew) {
  const described = await recall("describe", source);
  const start = await placed(source, given ?? described.start ?? blank(described));
  await takeUp(
    { id: Math.random(), edits: [], piece: 0, isTaught: described.unseen.length > 0, ...start, ...fields },
    isNew,
  );
  scrollTo(0, 0);
}

export async function takeUp(next, isNew) {
  puzzle = await recall("describe", next.source); // a game that cannot be shown is not taken up
  game = next;
  games.delete(game.id); // so that the latest game is the last to be dropped
  games.set(game.id, game);
  if (games.size > MOST_GAMES) games.delete(games.keys().next().value);
  try {
    history[isNew ? "pushState" : "replaceState"](game.id, "", addressOf(game));
  } catch {
    // Safari refuses many changes in a short time. The next one mends the address.
  }
}

export const update = (changes) => takeUp({ ...game, ...changes }, false);

// A change that Undo takes back.
export function edit(changes) {
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, game[key] ?? null]));
  return update({ ...changes, edits: [...game.edits.slice(1 - MOST_EDITS), before] });
}

export const undoEdit = () => update({ ...game.edits.at(-1), edits: game.edits.slice(0, -1) });

// Undo and Backward start afresh in each step, so that neither acts on what is out of sight.
export async function moveTo(step, changes = {}) {
  await update({ ...changes, step, edits: [], isBackward: false });
  scrollTo(0, 0);
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)) ?? [];
  } catch {
    return []; // without storage, the address still restores the puzzle and the board
  }
}

function store() {
  for (let count = games.size; count > 0; count >>= 1) {
    try {
      return sessionStorage.setItem(KEY, JSON.stringify([...games].slice(-count)));
    } catch {
      // Too much for the browser: try the later half.
    }
  }
}

addEventListener("pagehide", store);
document.addEventListener("visibilitychange", store);
