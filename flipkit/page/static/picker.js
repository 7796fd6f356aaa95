// The bundled puzzles as pictures.

import { $, add } from "./dom.js";
import { picture } from "./drawing.js";
import { recall } from "./server.js";

// The kinds that players meet most come first.
const FIRST = ["lights-out", "rotating-cubes", "sliders", "geared-lock", "pilots", "arrow-hex"];

export async function showPicker(choose) {
  const gallery = await recall("gallery");
  if ($("gallery").hasChildNodes()) return;
  for (const key of new Set([...FIRST, ...Object.keys(gallery)])) {
    const puzzle = gallery[key];
    const card = add($("gallery"), "button", { "aria-label": puzzle.name });
    picture(add(card, "svg", { "aria-hidden": true }), puzzle.picture, puzzle.board);
    add(card, "strong", {}, puzzle.name);
    add(card, "span", { class: "soft" }, puzzle.description);
    card.addEventListener("click", () => choose(key));
  }
}
