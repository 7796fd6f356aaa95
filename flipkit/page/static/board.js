// The board that the player works on: clicks, pointing, keys and zoom. It knows nothing of what they do.

import { $ } from "./dom.js";
import { UNIT, draw, paint } from "./drawing.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MOST_ZOOM = 32;

let puzzle = null;
let groups = [];
let stop = 0; // the node that Tab reaches; the arrow keys go on from there
let zoom = 1;

// `click` gets a node, whether it is backward, and the state clicked on its track. `point` gets a node or null.
export function listen({ click, point, type }) {
  const nodeOf = (event) => puzzle.nodes[groups.indexOf(event.target.closest(".node"))] ?? null;
  const isBackward = (event) => event.shiftKey !== (!$("directions").hidden && $("backward").checked);
  const on = (kind, handle) => $("board").addEventListener(kind, (event) => handle(event, nodeOf(event)));
  on("click", (event, node) => node && click(node, isBackward(event), notchAt(event, node)));
  on("pointerover", (event, node) => event.pointerType === "touch" || point(node, isBackward(event)));
  on("pointerleave", (event) => event.pointerType === "touch" || point(null));
  on("keydown", (event, node) => {
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" || event.key === " ") click(node, isBackward(event), null);
    else if (event.key in ARROWS) move(node, ...ARROWS[event.key]);
    else return type(node, event.key);
    event.preventDefault();
  });
  // On the window, since a focus listener would make the SVG itself a stop for Tab.
  $("window").addEventListener("focusin", (event) => event.target.matches(".node:focus-visible") && point(nodeOf(event), false));
  $("window").addEventListener("focusout", (event) => event.target.matches(":hover") || point(null));
  $("larger").addEventListener("click", () => zoomTo(zoom * 1.5));
  $("smaller").addEventListener("click", () => zoomTo(zoom / 1.5));
}

// `lookOf` gives a node's look, and `said` in it is for screen readers.
export function showBoard(shown, lookOf) {
  if (shown !== puzzle) build(shown);
  puzzle.nodes.forEach((node, at) => {
    const look = lookOf(node);
    paint(groups[at], puzzle, node, look);
    if (groups[at].getAttribute("aria-label") !== look.said) groups[at].setAttribute("aria-label", look.said);
  });
}

function build(shown) {
  const focused = groups.indexOf(document.activeElement);
  if (shown.nodes.length !== groups.length) [stop, zoom] = [0, 1];
  [puzzle, groups] = [shown, draw($("board"), shown)];
  groups.forEach((group, at) => {
    const attributes = { role: "button", tabindex: at === stop || puzzle.nodes[at].label ? 0 : -1, "data-name": puzzle.nodes[at].name };
    for (const [name, value] of Object.entries(attributes)) group.setAttribute(name, value);
  });
  $("board").style.setProperty("--across", puzzle.width);
  $("board").style.setProperty("--down", puzzle.height);
  zoomTo(zoom);
  groups[focused]?.focus();
}

function notchAt(event, node) {
  if (!event.target.matches(".grip")) return null;
  const [[top, bottom], last] = [node.track, puzzle.states[node.light] - 1];
  const { y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.target.getScreenCTM().inverse());
  return Math.min(last, Math.max(0, Math.round((last * (bottom - y / UNIT)) / (bottom - top))));
}

function move(from, dx, dy) {
  const distances = puzzle.nodes.map(({ x, y }) => {
    const [right, down] = [x - from.x, y - from.y];
    const ahead = right * dx + down * dy;
    return ahead > 0.1 ? ahead + 4 * Math.abs(right * dy + down * dx) : Infinity;
  });
  const least = Math.min(...distances);
  if (least === Infinity) return;
  if (!puzzle.nodes[stop].label) groups[stop].setAttribute("tabindex", -1);
  stop = distances.indexOf(least);
  groups[stop].setAttribute("tabindex", 0);
  groups[stop].focus();
}

// Keeps the middle of the view where it is.
function zoomTo(wanted) {
  const [view, before] = [$("window"), zoom];
  const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
  zoom = Math.min(MOST_ZOOM, Math.max(1, wanted));
  $("board").style.setProperty("--zoom", zoom);
  $("smaller").setAttribute("aria-disabled", zoom === 1);
  view.scrollTo((x * zoom) / before - view.clientWidth / 2, (y * zoom) / before - view.clientHeight / 2);
}
