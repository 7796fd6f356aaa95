// The dialog in which a board is read from a picture: the player checks the grid and the colours.
//
// The browser decodes the picture, and flipkit reads its pixels. It adds to the game: `picture`, the key of one that
// is kept here; and `colours`, what each state looked like, so that the next picture is read alike.

import { goalKind } from "./changes.js";
import { $, add, offer, say, sentences } from "./dom.js";
import { game, puzzle } from "./game.js";
import { ask, encoded } from "./ask.js";
import { act, on } from "./turns.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// What can be dragged, with the sides of the box that it moves: left, top, right and bottom.
const HANDLES = { "the grid": [1, 1, 1, 1], "top left corner": [1, 1, 0, 0], "bottom right corner": [0, 0, 1, 1] };
const MOST_LABELLED = 400; // cells

const pictures = new Map(); // too large for the browser's storage, so a reload drops them
let picture = null; // in the dialog: its url, width, height and pixels
let reading = null; // flipkit's, with the player's changes to `box` and `states`
let take = null; // what is to get the board

export const pictureOf = ({ picture: key }) => pictures.get(key);

export async function frame(file, taker) {
  if (!puzzle.lattice)
    throw new Error("Only a board in rows and columns can be read from a picture. Click this one in.");
  say("Reading the picture…");
  [picture, take] = [await decoded(file), taker];
  await read(null, game.colours);
  const svg = $("frame");
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
  add(svg, "image", { href: picture.url, width: picture.width, height: picture.height, preserveAspectRatio: "none" });
  add(svg, "g");
  for (const [name, sides] of Object.entries(HANDLES)) {
    listenTo(
      add(svg, sides.includes(0) ? "circle" : "rect", {
        class: "handle",
        tabindex: 0,
        role: "button",
        "aria-label": `Move ${name}`,
      }),
      sides,
    );
  }
  say("");
  show();
  $("framing").showModal();
  $("use-picture").focus();
}

async function decoded(file) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("That is no picture that this browser can open; give a PNG or JPEG file.");
  });
  const scale = Math.min(1, puzzle.lattice.side / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  Object.assign(pen, { fillStyle: "gray", imageSmoothingQuality: "high" }).fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  return {
    url: URL.createObjectURL(file),
    width,
    height,
    data: await encoded(new Blob([pen.getImageData(0, 0, width, height).data])),
  };
}

// `colours` are used only if every state has one.
async function read(box, colours) {
  const { width, height, data } = picture;
  const isWhole = colours?.length === puzzle.symbols.length && colours.every(Boolean);
  reading = await ask("screenshot", { ...game.source, width, height, data, box, colours: isWhole ? colours : null });
}

const coloursNow = () =>
  puzzle.symbols.map((_, state) => reading.colours[reading.states.indexOf(state)] ?? game.colours?.[state] ?? null);

function show() {
  const { trouble, doubtful, states } = reading;
  const lead = trouble
    ? `${trouble[0].toUpperCase()}${trouble.slice(1)}. If the size is wrong, cancel, and change it in the step Puzzle. Otherwise drag`
    : "If the grid is not on your board, drag";
  const goal = puzzle.symbols[goalKind(puzzle)];
  const colours = goal
    ? `Then check the colours: the one that your game must end in has to be ${goal}.`
    : "Then check which colour is which state.";
  $("framing-prompt").textContent = sentences(
    `${lead} the grid and its round corners into place.`,
    colours,
    doubtful.length && "A red label is doubtful.",
  );
  const options = puzzle.symbols.map((symbol, state) => [state, symbol === goal ? `${symbol}, the goal` : symbol]);
  $("groups").replaceChildren();
  states.forEach((state, group) => {
    const label = add($("groups"), "label");
    add(label, "span", { class: "swatch" }).style.background = `rgb(${reading.colours[group]})`;
    label.append(" is ");
    offer(Object.assign(add(label, "select", { "aria-label": `Colour ${group + 1}` }), { group }), options, state);
  });
  $("swap").hidden = puzzle.symbols.length > 2;
  showGrid();
}

function showGrid() {
  const [[left, top, right, bottom], { rows, columns, cells }] = [reading.box, puzzle.lattice];
  const [across, down] = [(right - left) / columns, (bottom - top) / rows];
  const [, grid, whole, first, last] = $("frame").children;
  const set = (element, attributes) =>
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  const r = Math.max(picture.width, picture.height) / 40;
  set(whole, { x: left, y: top, width: right - left, height: bottom - top });
  set(first, { cx: left, cy: top, r });
  set(last, { cx: right, cy: bottom, r });
  grid.replaceChildren();
  add(grid, "path", {
    d: cells
      .map(([row, column]) => `M${left + column * across} ${top + row * down}h${across}v${down}h${-across}z`)
      .join(""),
  });
  if (cells.length > MOST_LABELLED) return;
  cells.forEach(([row, column], cell) => {
    const place = {
      x: left + (column + 0.5) * across,
      y: top + (row + 0.5) * down,
      "font-size": Math.min(across, down) / 2,
    };
    add(
      grid,
      "text",
      { ...place, class: reading.doubtful.includes(cell) ? "doubtful" : "" },
      puzzle.symbols[reading.states[reading.groups[cell]]],
    );
  });
}

function listenTo(handle, sides) {
  const pixelAt = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform($("frame").getScreenCTM().inverse());
  let grabbed = null;
  handle.addEventListener("pointerdown", (event) => {
    handle.setPointerCapture(event.pointerId);
    grabbed = { at: pixelAt(event), box: reading.box };
  });
  handle.addEventListener(
    "pointermove",
    (event) => grabbed && move(grabbed.box, sides, pixelAt(event).x - grabbed.at.x, pixelAt(event).y - grabbed.at.y),
  );
  handle.addEventListener("lostpointercapture", () => ((grabbed = null), readAgain()));
  handle.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(reading.box, sides, ...ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 20 : 2)));
  });
  handle.addEventListener("keyup", (event) => event.key in ARROWS && readAgain());
}

// A move that would turn the box inside out, or take a corner out of reach, is not made.
function move(from, sides, right, down) {
  const box = from.map((side, at) => side + sides[at] * (at % 2 ? down : right));
  const isOpen = box[2] - box[0] > puzzle.lattice.columns && box[3] - box[1] > puzzle.lattice.rows;
  if (isOpen && box[2] > 0 && box[3] > 0 && box[0] < picture.width && box[1] < picture.height) reading.box = box;
  showGrid();
}

// Colours that were read in a misplaced grid mean nothing, so they are passed on only once the player has chosen them.
function readAgain() {
  act(async () => {
    const { box, isChosen } = reading;
    const colours = isChosen ? coloursNow() : game.colours;
    const before = reading;
    await read(box, colours);
    Object.assign(reading, { box: before.box, isChosen }); // the player may have moved it on meanwhile
    show();
  });
}

function choose(states) {
  Object.assign(reading, { states, isChosen: true });
  $("groups")
    .querySelectorAll("select")
    .forEach((select, group) => (select.value = states[group]));
  showGrid();
}

async function use() {
  const [key, { url, width, height }] = [Math.random(), picture];
  const board = reading.groups.map((group) => reading.states[group]);
  pictures.set(key, { url, width, height, box: reading.box, board });
  await take(board, { picture: key, colours: coloursNow(), isPictureHidden: false });
  $("framing").close();
}

on("swap", "click", () => choose(reading.states.map((state) => 1 - state)));
on(
  "groups",
  "change",
  ([group, state]) => choose(reading.states.with(group, state)),
  (select) => [select.group, Number(select.value)],
);
on("use-picture", "click", use);
