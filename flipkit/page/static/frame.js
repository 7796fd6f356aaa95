// The player's picture with the board's grid over it. Its corners are dragged, and its cells are tapped.

import { $, ARROWS, add, set } from "./dom.js";
import { puzzle } from "./game.js";
import { boundsOf, cornersOf, projection, urlOf } from "./pixels.js";
import { boardOf, within } from "./reading.js";

const CORNERS = ["top left", "top right", "bottom right", "bottom left"];
const MOST_LABELLED = 400; // cells
const HANDLE_PIXELS = 22; // its radius on the screen
const TAP_PIXELS = 8; // a pointer that moves less than this has not dragged
const MARGIN = 0.12; // around what is in view, as a share of its size
const ZOOM = 1.6;

const svg = $("frame");
const [image, grid] = [add(svg, "image", { preserveAspectRatio: "none" }), add(svg, "g")];
const handle = (tag, name) =>
  add(svg, tag, { class: "handle", tabindex: 0, role: "button", "aria-label": `Move ${name}` });
const whole = handle("polygon", "the grid");
const handles = CORNERS.map((name) => handle("circle", `${name} corner`));

let reading = null;
let dragged = null; // the corners, while they are on the move or being read
let view = null; // the left, top, width and height of what is in view

const corners = () => dragged ?? reading.corners;
const pixelAt = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());

// The points of each cell at these offsets from its top left, which are in cells.
function inEachCell(...offsets) {
  const [{ rows, columns, cells }, at] = [puzzle.lattice, projection(corners())];
  return cells.map(([row, column]) => offsets.map(([x, y]) => at((column + x) / columns, (row + y) / rows)));
}

export function showFrame(shown) {
  if (shown.key !== reading?.key) view = boundsOf(shown.groups ? shown.corners : cornersOf(shown.width, shown.height));
  reading = shown;
  if (image.getAttribute("href") !== urlOf(shown.key))
    set(image, { href: urlOf(shown.key), width: shown.width, height: shown.height });
  draw();
}

function draw() {
  const [left, top, width, height] = view;
  const margin = MARGIN * Math.min(width, height);
  set(svg, { viewBox: [left - margin, top - margin, width + 2 * margin, height + 2 * margin].join(" ") });
  set(whole, { points: corners().join(" ") });
  corners().forEach(([cx, cy], at) => set(handles[at], { cx, cy, r: HANDLE_PIXELS / svg.getScreenCTM().a }));
  const outlines = inEachCell(...cornersOf(1, 1));
  grid.replaceChildren();
  add(grid, "path", { d: outlines.map((points) => `M${points.join("L")}Z`).join("") });
  if (!reading.groups || dragged) return;
  const board = boardOf(reading);
  inEachCell([0.5, 0.5]).forEach(([[x, y]], cell) => {
    const isDoubtful = reading.doubtful.includes(cell) && !(cell in reading.mends);
    const look = { x, y, "font-size": Math.min(...boundsOf(outlines[cell]).slice(2)) / 2.4 };
    if (isDoubtful || board.length <= MOST_LABELLED)
      add(grid, "text", { ...look, class: isDoubtful ? "doubtful" : "" }, puzzle.symbols[board[cell]] ?? "?");
  });
}

// Zoom about the middle of the grid, and no further out than the whole picture.
function zoom(factor) {
  const [[x, y], width, height] = [projection(corners())(0.5, 0.5), view[2] / factor, view[3] / factor];
  const isWhole = factor < 1 && (width >= reading.width || height >= reading.height);
  view = isWhole ? [0, 0, reading.width, reading.height] : [x - width / 2, y - height / 2, width, height];
  draw();
}

// A move that would fold the grid over is not made.
function move(from, moving, right, down) {
  const to = from.map(([x, y], at) => (moving.includes(at) ? within(reading, [x + right, y + down]) : [x, y]));
  const turnsRight = ([x, y], at) => {
    const [[lastX, lastY], [nextX, nextY]] = [to.at(at - 1), to[(at + 1) % 4]];
    return (x - lastX) * (nextY - y) > (y - lastY) * (nextX - x);
  };
  if (to.every(turnsRight)) dragged = to;
  draw();
}

// `moved` gets the new corners, and gives a promise that ends when they have been read. `tapped` gets a cell's number.
export function listenToFrame({ moved, tapped }) {
  let [grab, hasDragged] = [null, false];
  async function drop() {
    const dropped = dragged;
    if (!dropped) return;
    await moved(dropped);
    if (dragged === dropped) dragged = null;
    draw();
  }
  for (const [element, moving] of [[whole, [0, 1, 2, 3]], ...handles.map((each, at) => [each, [at]])]) {
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      [grab, hasDragged] = [{ event, at: pixelAt(event), from: corners() }, false];
    });
    element.addEventListener("pointermove", (event) => {
      if (!grab) return;
      const distance = Math.hypot(event.clientX - grab.event.clientX, event.clientY - grab.event.clientY);
      hasDragged ||= element !== whole || distance > TAP_PIXELS;
      if (hasDragged) move(grab.from, moving, pixelAt(event).x - grab.at.x, pixelAt(event).y - grab.at.y);
    });
    element.addEventListener("lostpointercapture", () => ((grab = null), drop()));
    element.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      move(corners(), moving, ...ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 20 : 2)));
    });
    element.addEventListener("keyup", (event) => event.key in ARROWS && drop());
  }
  whole.addEventListener("click", (event) => {
    const { x, y } = pixelAt(event);
    const distances = inEachCell([0.5, 0.5]).map(([[middleX, middleY]]) => Math.hypot(middleX - x, middleY - y));
    if (!hasDragged) tapped(distances.indexOf(Math.min(...distances)));
  });
  $("closer").addEventListener("click", () => zoom(ZOOM));
  $("further").addEventListener("click", () => zoom(1 / ZOOM));
}
