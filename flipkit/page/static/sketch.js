// Giving the pieces of a puzzle, by drawing them or as text.

import { ask } from "./ask.js";
import { change } from "./changes.js";
import { $, add, plural, say, write } from "./dom.js";
import { game, puzzle } from "./game.js";
import { on } from "./turns.js";

const MOST_SIDE = 8;
let listed = null; // what was last written in the text box. The player's typing stays there until the pieces change

const squares = () => [...$("sketch").children];
const drawing = (steps) => steps.map((row) => row.map((step) => ".x23456789"[step]).join("")).join("/");
const present = () => puzzle.pieces.map(({ name, steps }) => [name, drawing(steps)]);

export function showSketch() {
  $("sketching").hidden = !puzzle.pieces.length;
  if ($("sketching").hidden) return;
  write("remove-piece", `Remove ${puzzle.pieces[game.piece].name}`);
  const text = puzzle.pieces.map(({ steps }) => drawing(steps)).join("  ");
  if (listed !== text) $("pieces-text").value = listed = text;
  const [rows, columns] = [puzzle.lattice.rows, puzzle.lattice.columns].map((side) => Math.min(side, MOST_SIDE));
  if ($("sketch").dataset.size === `${rows}x${columns}`) return;
  $("sketch").dataset.size = `${rows}x${columns}`;
  $("sketch").style.setProperty("--columns", columns);
  $("sketch").replaceChildren();
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      Object.assign(add($("sketch"), "input", { type: "checkbox", "aria-label": `square ${row + 1},${column + 1}` }), {
        row,
        column,
      });
    }
  }
}

// The ticked squares as steps, with no empty margin.
function sketched() {
  const ticked = squares().filter((square) => square.checked);
  if (!ticked.length) throw new Error("First click the squares of the piece.");
  const [rows, columns] = ["row", "column"].map((axis) => ticked.map((square) => square[axis]));
  const [top, left] = [Math.min(...rows), Math.min(...columns)];
  const steps = Array.from({ length: Math.max(...rows) - top + 1 }, () =>
    Array(Math.max(...columns) - left + 1).fill(0),
  );
  for (const { row, column } of ticked) steps[row - top][column - left] = 1;
  return steps;
}

async function addTo(others) {
  let number = others.length + 1;
  while (others.some(([name]) => name === `p${number}`)) number++;
  await change({ pieces: Object.fromEntries([...others, [`p${number}`, drawing(sketched())]]) });
  for (const square of squares()) square.checked = false;
}

function remove() {
  if (puzzle.pieces.length === 1) throw new Error("This is the only piece. Draw another first.");
  return change({ pieces: Object.fromEntries(present().toSpliced(game.piece, 1)) });
}

async function takePieces(text) {
  const { pictures } = await ask("pieces", { text });
  await change({ pieces: pictures });
  say(`The puzzle now has ${plural(pictures.length, "piece")}.`);
}

on("use-pieces", "click", takePieces, () => $("pieces-text").value);
on("add-piece", "click", () => addTo(present()));
on("only-piece", "click", () => addTo([]));
on("remove-piece", "click", remove);
