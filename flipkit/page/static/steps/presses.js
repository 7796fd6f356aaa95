// What the steps share in which a click is a press.

import { game, puzzle, switchOf } from "../game.js";

// The move that a click on the node stands for, or null. On a slider's track, it goes towards the notch.
export function moveAt(node, { isBackward, notch }) {
  const pressedSwitch = puzzle.pieces.length ? (puzzle.pieces[game.piece].places[node.light] ?? null) : node.switch;
  if (pressedSwitch === null) return null;
  const ownStep = puzzle.effects?.[pressedSwitch].find(([light]) => light === node.light)?.[1] ?? 1;
  const distance = notch === null ? 0 : notch - game.board[node.light];
  return (distance ? distance * ownStep < 0 : isBackward) ? ~pressedSwitch : pressedSwitch;
}

export const noMoveAt = (node) =>
  puzzle.pieces.length ? "The piece does not fit there." : `${node.name} is a light, not a switch.`;

// The number of the piece that the move puts down; -1 in a puzzle without pieces.
export const pieceOf = (move) =>
  puzzle.pieces.findIndex(({ places }) => Object.values(places).includes(switchOf(move)));

// The numbers of the pieces that these runs have used up.
export const usedPieces = (runs) => (puzzle.controls.once ? runs.map(([move]) => pieceOf(move)) : []);

// Whether pressing the switch forward moves its own slider up.
export function isSlider(pressedSwitch) {
  const own = puzzle.nodes.find((node) => node.switch === pressedSwitch);
  const step = puzzle.effects?.[pressedSwitch].find(([light]) => light === own?.light)?.[1] ?? 0;
  return Boolean(own?.track) && (step > 0 || puzzle.unseen.includes(pressedSwitch));
}

// A switch as a player would point it out.
export function called(pressedSwitch) {
  const name = puzzle.switches[pressedSwitch];
  return puzzle.lattice ? name.replace(/^(\d+),(\d+)$/, "row $1, column $2") : name;
}

// Such as "press row 1, column 3 backward (2 times)".
export function instruction([move, times]) {
  const [name, often] = [called(switchOf(move)), times > 1 ? ` (${times} times)` : ""];
  if (isSlider(switchOf(move))) return `move ${name} ${move < 0 ? "down" : "up"}${often}`;
  const what = puzzle.pieces.length
    ? `put down ${puzzle.pieces[pieceOf(move)].name} where it is ringed`
    : `press ${name}`;
  return `${what}${move < 0 ? " backward" : ""}${often}`;
}

export const badgeOf = (move, times) => (move < 0 ? `−${times}` : times > 1 ? `×${times}` : "");
