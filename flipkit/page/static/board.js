// The board that the player works on: clicks, pointing, keys and zoom. It knows nothing of what they do.

import { $, ARROWS, set } from "./dom.js";
import { UNIT, draw, paint } from "./drawing.js";

const MOST_ZOOM = 32;
const ROOMY = 9; // cells along a side that need no zoom
const LEAST_ROOM = 180; // pixels

let puzzle = null;
let setting = {};
let groups = [];
let stop = 0; // the node that Tab reaches; the arrow keys go on from there
let zoom = 1;
let pointed = null; // the node under the pointer, or with the focus
let followed = null; // the ring that was last brought into view

// `click` and `point` get a node, and how it is clicked: `isBackward`, and the `notch` on its track. `point` may get
// null.
export function listen({ click, point, type }) {
  const nodeOf = (event) => puzzle.nodes[groups.indexOf(event.target.closest(".node"))] ?? null;
  const how = (event, notch = null) => ({ isBackward: event.shiftKey !== $("backward").checked, notch });
  const pointAt = (node, event) => point((pointed = node), how(event));
  const on = (kind, handle) => $("board").addEventListener(kind, (event) => handle(event, nodeOf(event)));
  on("click", (event, node) => node && click(node, how(event, notchAt(event, node))));
  on("pointerover", (event, node) => event.pointerType === "touch" || pointAt(node, event));
  on("pointerleave", (event) => event.pointerType === "touch" || pointAt(null, event));
  on("keydown", (event, node) => {
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" || event.key === " ") click(node, how(event));
    else if (event.key in ARROWS) move(node, ...ARROWS[event.key]);
    else return type(node, event.key);
    event.preventDefault();
  });
  for (const kind of ["keydown", "keyup"])
    addEventListener(kind, (event) => event.key === "Shift" && pointed && pointAt(pointed, event));
  // On the window, since a focus listener would make the SVG itself a stop for Tab.
  $("window").addEventListener(
    "focusin",
    (event) => event.target.matches(".node:focus-visible") && pointAt(nodeOf(event), { shiftKey: false }),
  );
  $("window").addEventListener("focusout", (event) => event.target.matches(":hover") || pointAt(null, event));
  $("larger").addEventListener("click", () => zoomTo(zoom * 1.5));
  $("smaller").addEventListener("click", () => zoomTo(zoom / 1.5));
}

// `wanted` is the setting that `draw` takes. `lookOf` gives a node's look, and `said` in it is for screen readers.
export function showBoard(shown, wanted, lookOf) {
  if (shown !== puzzle || Object.keys(wanted).some((key) => wanted[key] !== setting[key])) build(shown, wanted);
  puzzle.nodes.forEach((node, at) => {
    const look = lookOf(node);
    paint(groups[at], puzzle, node, look);
    if (groups[at].getAttribute("aria-label") !== look.said) groups[at].setAttribute("aria-label", look.said);
  });
  fitToScreen();
  followRing();
}

function build(shown, wanted) {
  const focused = groups.indexOf(document.activeElement);
  if (shown.nodes.length !== groups.length) [stop, zoom] = [0, 1];
  [puzzle, setting, groups, pointed] = [shown, wanted, draw($("board"), shown, wanted), null];
  groups.forEach((group, at) => {
    const attributes = {
      role: "button",
      tabindex: at === stop || puzzle.nodes[at].label ? 0 : -1,
      "data-name": puzzle.nodes[at].name,
    };
    set(group, attributes);
  });
  const { width, height } = $("board").viewBox.baseVal;
  $("board").style.setProperty("--across", width / UNIT);
  $("board").style.setProperty("--down", height / UNIT);
  $("zoom").hidden = Math.max(width, height) / UNIT <= ROOMY;
  zoomTo(zoom);
  groups[focused]?.focus();
}

// The board gets the height that leaves its prompt, its tools and the bar on the screen with it.
function fitToScreen() {
  document.documentElement.style.setProperty("--bar", `${$("bar").offsetHeight}px`);
  const above = $("window").getBoundingClientRect().top + scrollY;
  const below = $("under").offsetHeight + parseFloat(getComputedStyle(document.body).paddingBottom);
  $("window").style.setProperty(
    "--free",
    `${Math.max(LEAST_ROOM, document.documentElement.clientHeight - above - below)}px`,
  );
}

// On a zoomed board, bring the first ring into view when it is a new one.
function followRing() {
  const ringed = $("board").querySelector(".node:has(.ring)");
  if (ringed === followed || !(followed = ringed)) return;
  const [ring, view] = [ringed.getBoundingClientRect(), $("window").getBoundingClientRect()];
  const isInView =
    ring.left >= view.left && ring.right <= view.right && ring.top >= view.top && ring.bottom <= view.bottom;
  if (!isInView)
    $("window").scrollBy(
      ring.x + ring.width / 2 - view.x - view.width / 2,
      ring.y + ring.height / 2 - view.y - view.height / 2,
    );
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
