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

export const noMoveAt = (node) => (puzzle.pieces.length ? "The piece does not fit there." : `${node.name} is a light, not a switch.`);

// The number of the piece that the move puts down; -1 in a puzzle without pieces.
export const pieceOf = (move) => puzzle.pieces.findIndex(({ places }) => Object.values(places).includes(switchOf(move)));

// A switch as a player would point it out.
export function called(pressedSwitch) {
  const name = puzzle.switches[pressedSwitch];
  const [, piece, row, column] = name.match(/^(?:(.*)@)?(\d+),(\d+)$/) ?? [];
  if (!row || !puzzle.lattice) return name;
  return piece === undefined ? `row ${row}, column ${column}` : `${piece} with its top left corner at row ${row}, column ${column}`;
}

// Such as "press row 1, column 3 backward (2 times)".
export function instruction([move, times]) {
  const verb = puzzle.pieces.length ? "put down" : "press";
  return `${verb} ${called(switchOf(move))}${move < 0 ? " backward" : ""}${times > 1 ? ` (${times} times)` : ""}`;
}

export const badgeOf = (move, times) => (move < 0 ? `−${times}` : times > 1 ? `×${times}` : "");
