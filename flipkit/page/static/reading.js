// What was read in a picture, and what the player has said about it. A reading is never changed in place. It holds:
//   key, width, height  the picture
//   corners, trouble    where the board is, and why flipkit could not find it
//   groups, colours     each cell's group, and each group's colour; no groups until the board has been found
//   states, absent      each group's state, or null while it is not known; and the states that no cell is said to be in
//   doubtful, size      the cells that are not clear, and the rows and columns if they do not seem to be the puzzle's
//   mends               the state that the player gave a cell, by its number
//   isChosen            whether the player has had a say in the states

import { ask } from "./ask.js";
import { game, puzzle } from "./game.js";
import { cornersOf, keepPicture, pixelsOf } from "./pixels.js";

export const boardOf = ({ groups, states, mends }) => groups.map((group, cell) => mends[cell] ?? states[group]);
export const isNamed = ({ groups, states }) => Boolean(groups) && !states.includes(null);
export const mended = (reading, cell, state) => ({ ...reading, mends: { ...reading.mends, [cell]: state } });

// Each state's colour, in this picture or else in an earlier one; null if it has not been seen.
export const coloursOf = ({ colours, states }) =>
  puzzle.symbols.map((_, state) => colours[states.indexOf(state)] ?? game.colours?.[state] ?? null);

export async function readFile(file) {
  const picture = await keepPicture(file);
  const whole = await pixelsOf(picture.key, cornersOf(picture.width, picture.height), puzzle.lattice.side);
  const { corners, trouble } = await ask("locate", { ...game.source, ...whole });
  const inPicture = corners.map(([x, y]) => [(x * picture.width) / whole.width, (y * picture.height) / whole.height]);
  const unread = { groups: null, colours: [], states: [], doubtful: [], mends: {} };
  const reading = { ...picture, corners: inPicture.map((corner) => within(picture, corner)), trouble, ...unread };
  return trouble ? reading : readAt(reading, reading.corners);
}

// The nearest whole pixel in the picture.
export const within = ({ width, height }, point) =>
  [width, height].map((length, axis) => Math.round(Math.min(length, Math.max(0, point[axis]))));

// Colours that were read in a misplaced grid mean nothing, so they are passed on only once the player has chosen them.
export async function readAt(reading, corners) {
  const known = reading.isChosen ? coloursOf(reading) : game.colours;
  const pixels = await pixelsOf(reading.key, corners, puzzle.lattice.side);
  const cells = await ask("recognise", { ...game.source, ...pixels, colours: known?.every(Boolean) ? known : null });
  const states = cells.states ?? cells.colours.map(() => null);
  return { ...reading, ...cells, corners, trouble: null, states, absent: [] };
}

// The states that a group may yet be given, in the order in which the player is asked about them.
export function openStates({ states, absent }) {
  const order = puzzle.symbols.length === 2 ? [puzzle.lattice.lit, 1 - puzzle.lattice.lit] : [...puzzle.symbols.keys()];
  return order.filter((state) => !states.includes(state) && !absent.includes(state));
}

// A mend says that a cell looks like some group, so it follows that group to its new state.
export function named(reading, group, state) {
  const follow = (mend) => (mend === reading.states[group] ? state : mend);
  return settled({ ...withMends(reading, follow), states: reading.states.with(group, state) });
}

export const withoutState = (reading, state) => settled({ ...reading, absent: [...reading.absent, state] });

// Two states change places, in the groups and the mends.
export function swapped(reading, first, second) {
  const swap = (state) => (state === first ? second : state === second ? first : state);
  return { ...withMends(reading, swap), states: reading.states.map(swap), isChosen: true };
}

function withMends(reading, change) {
  const entries = Object.entries(reading.mends).map(([cell, state]) => [cell, change(state)]);
  return { ...reading, mends: Object.fromEntries(entries) };
}

// The last open state needs no question.
function settled(reading) {
  const open = openStates(reading);
  const states = reading.states.map((state) => state ?? (open.length === 1 ? open[0] : null));
  return { ...reading, states, isChosen: true };
}
