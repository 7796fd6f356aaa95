// Pieces as small pictures, and the tray from which one is taken in hand.

import { $, add } from "./dom.js";
import { game, puzzle, update } from "./game.js";
import { usedPieces } from "./steps/presses.js";
import { on } from "./turns.js";

const SIDE = 11; // of a square, in pixels
let shown = null;

// A dot marks the first square, by which a piece is put down.
export function drawPiece(parent, { steps }) {
  const [width, height] = [steps[0].length, steps.length];
  const svg = add(parent, "svg", {
    class: "piece",
    "aria-hidden": true,
    viewBox: `0 0 ${width} ${height}`,
    width: width * SIDE,
    height: height * SIDE,
  });
  const squares = steps.flatMap((row, y) => row.flatMap((step, x) => (step ? [{ x, y, step }] : [])));
  for (const { x, y, step } of squares) {
    add(svg, "rect", { x, y, width: 0.9, height: 0.9 });
    if (step > 1) add(svg, "text", { x: x + 0.45, y: y + 0.45 }, step);
  }
  add(svg, "circle", { cx: squares[0].x + 0.45, cy: squares[0].y + (squares[0].step > 1 ? 0.05 : 0.45), r: 0.2 });
}

export function showTray() {
  if (shown !== puzzle.pieces) {
    $("tray").replaceChildren();
    (shown = puzzle.pieces).forEach((piece, number) => {
      const label = add($("tray"), "label", { title: piece.name });
      add(label, "input", { type: "radio", name: "piece", value: number, "aria-label": piece.name });
      drawPiece(label, piece);
    });
  }
  const used = game.step === "practice" ? usedPieces(game.runs) : [];
  $("tray")
    .querySelectorAll("input")
    .forEach((radio, piece) => Object.assign(radio, { checked: piece === game.piece, disabled: used.includes(piece) }));
}

on(
  "tray",
  "change",
  (piece) => update({ piece }),
  (radio) => Number(radio.value),
);
