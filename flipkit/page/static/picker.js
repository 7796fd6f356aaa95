// The bundled puzzles as pictures, and the games that are taught.

import { $, add } from "./dom.js";
import { picture } from "./drawing.js";
import { begin } from "./game.js";
import { ask, recall } from "./ask.js";
import { act } from "./turns.js";

// The games in which players meet a puzzle. These come first.
const GAMES = {
  "lights-out": "The Shroud in DDO",
  "rotating-cubes": "Genshin Impact's cubes",
  sliders: "The Gothic remake's locks",
  "arrow-hex": "Exponential Idle's arrows",
  shapeshifter: "Neopets' Shapeshifter",
};

// What is known of a game before any of its switches has been seen.
const LESSONS = [
  { words: "Teach my game", changes: { name: "My puzzle" }, rows: 1, columns: 4, buttons: 0 },
  { words: "RuneScape's light box", changes: { name: "Light box", goal: 1 }, rows: 5, columns: 5, buttons: 8 },
  { words: "Honkai: Star Rail's compass", changes: { name: "Compass", states: 6 }, rows: 1, columns: 3, buttons: 3 },
];
const UNTAUGHT = "lights: [a]\nswitches: {a: []}\nlocked: [a]\n";

const open = (source) => begin(source, null, { step: "puzzle" }, true);

export async function showPicker() {
  const gallery = await recall("gallery");
  if ($("gallery").hasChildNodes()) return;
  for (const { words, ...lesson } of LESSONS) {
    add($("lessons"), "button", {}, words).addEventListener("click", () =>
      act(async () => open(await ask("rearrange", { puzzle: UNTAUGHT, ...lesson }))),
    );
  }
  for (const key of new Set([...Object.keys(GAMES), "pilots", "geared-lock", ...Object.keys(gallery)])) {
    const puzzle = gallery[key];
    const card = add($("gallery"), "button", {
      "aria-label": puzzle.name,
      "aria-description": GAMES[key] ?? puzzle.description,
    });
    picture(add(card, "svg", { "aria-hidden": true }), puzzle.picture, puzzle.board);
    add(card, "strong", {}, puzzle.name);
    if (GAMES[key]) add(card, "span", { class: "game" }, GAMES[key]);
    add(card, "span", { class: "soft" }, puzzle.description);
    card.addEventListener("click", () => act(() => open({ puzzle: key, changes: {} })));
  }
}
