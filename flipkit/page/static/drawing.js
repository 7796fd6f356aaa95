// Draws a puzzle in an SVG element, from the places that flipkit worked out.

import { add } from "./dom.js";

export const UNIT = 48;
const MARGIN = 0.9;
const MOST_NOTCHES = 25;
const MARKS = {
  ring: "M-15.5 0a15.5 15.5 0 1 0 31 0a15.5 15.5 0 1 0 -31 0",
  diamond: "M0 -18L18 0L0 18L-18 0Z",
  cross: "M-19 -19L-9 -9M19 19L9 9M-19 19L-9 9M19 -19L9 -9",
};

const scaled = (...numbers) => numbers.map((number) => number * UNIT).join(" ");
const heightOf = ({ track: [top, bottom], light }, puzzle, state) =>
  UNIT * (bottom + ((top - bottom) * state) / (puzzle.states[light] - 1));

// Gives a group for each node, to be painted. A backdrop is the address of an image of the player's board.
export function draw(svg, puzzle, { hidesLinks, backdrop } = {}) {
  svg.replaceChildren();
  svg.setAttribute("viewBox", scaled(...(hidesLinks ? aroundNodes(puzzle) : [0, 0, puzzle.width, puzzle.height])));
  svg.classList.toggle("pictured", Boolean(backdrop));
  if (backdrop) drawBackdrop(svg, puzzle, backdrop);
  for (const [x, y, side, name, label] of puzzle.frames) {
    add(svg, "rect", { class: "frame", x: x * UNIT, y: y * UNIT, width: side * UNIT, height: side * UNIT, rx: 7 });
    add(svg, "text", { class: "face", x: label[0] * UNIT, y: label[1] * UNIT }, name);
  }
  for (const [from, to, arrow, via] of hidesLinks ? [] : puzzle.links) {
    add(svg, "path", {
      class: "link",
      d: `M${scaled(...from)}Q${scaled(...via, ...to)}`,
      "marker-end": arrow ? "url(#arrow)" : "none",
    });
  }
  return puzzle.nodes.map(({ x, y, light }) =>
    add(svg, "g", { class: light === null ? "node" : "node light", transform: `translate(${scaled(x, y)})` }),
  );
}

// The left, top, width and height of the nodes with a margin.
function aroundNodes({ nodes }) {
  const [xs, ys] = [nodes.map(({ x }) => x), nodes.flatMap(({ y, track }) => [y, y + (track?.[1] ?? 0)])];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  return [left, top, Math.max(...xs) + MARGIN - left, Math.max(...ys) + MARGIN - top];
}

// The image is stretched so that its cells lie under the lights.
function drawBackdrop(svg, { nodes, lattice: { rows, columns, cells } }, href) {
  const [x, y] = [nodes[0].x - cells[0][1] - 0.5, nodes[0].y - cells[0][0] - 0.5];
  const place = { x: x * UNIT, y: y * UNIT, width: columns * UNIT, height: rows * UNIT };
  add(svg, "image", { href, ...place, preserveAspectRatio: "none" });
}

export function picture(svg, puzzle, board, setting) {
  draw(svg, puzzle, setting).forEach((group, at) =>
    paint(group, puzzle, puzzle.nodes[at], { state: board[puzzle.nodes[at].light] }),
  );
}

// A look has the light's state (null for any, or "="), and may have a ring, a diamond, a cross, a badge and a change.
// Its `cover` is a colour that hides the player's picture, where that no longer shows the light's state. It is
// `chosen` if its switch is being taught.
export function paint(group, puzzle, node, look) {
  group.shown ??= { parts: drawFixed(group, puzzle, node) };
  const [{ parts }, key] = [group.shown, JSON.stringify(look)];
  if (group.shown.key === key) return;
  group.shown.key = key;
  const [fill = "", ink = ""] = puzzle.shades[look.state] ?? [];
  group.style.setProperty("--fill", fill);
  group.style.setProperty("--own", ink);
  group.style.setProperty("--cover", look.cover ?? "");
  group.classList.toggle("changed", Boolean(look.change));
  group.classList.toggle("chosen", Boolean(look.chosen));
  parts.replaceChildren();
  if (node.light !== null) {
    const symbol = puzzle.symbols[look.state] ?? look.state ?? "?";
    add(parts, "text", { class: "symbol", "font-size": Math.min(17, 45 / symbol.length) }, symbol);
  }
  if (node.track && Number.isInteger(look.state)) {
    add(parts, "rect", {
      class: "knob",
      x: -15,
      y: heightOf(node, puzzle, look.state) - 6,
      width: 30,
      height: 12,
      rx: 4,
      "pointer-events": "none",
    });
  }
  for (const [mark, d] of Object.entries(MARKS)) if (look[mark]) add(parts, "path", { class: mark, d });
  if (node.tile) tag(parts, "tile", -13, -12, node.tile);
  if (look.badge) tag(parts, "badge", 13, -15, look.badge);
  if (look.change) tag(parts, "change", -10, 16, look.change);
}

// Draws what no press changes, and gives a group for the rest.
function drawFixed(group, puzzle, node) {
  add(group, "path", { class: "target", d: node.outline, transform: `scale(${UNIT})` });
  add(group, "path", { class: "outline", d: node.outline, transform: `scale(${UNIT})` });
  if (node.label) {
    const [x, y] = node.label;
    add(group, "text", { class: x || y ? "name" : "name inside", x: x * UNIT, y: y * UNIT }, node.name.slice(0, 24));
  }
  if (node.track) drawTrack(group, puzzle, node);
  if (puzzle.locked[node.switch] && !puzzle.unseen?.includes(node.switch))
    add(group, "path", { class: "lock", d: "M-15 15L15 -15" });
  if (puzzle.costs[node.switch] > 1)
    add(group, "text", { class: "price", x: 5, y: 14 }, `$${puzzle.costs[node.switch]}`);
  return add(group, "g");
}

function drawTrack(group, puzzle, node) {
  const [[top, bottom], states, goal] = [node.track, puzzle.states[node.light], puzzle.goal[node.light]];
  const notches = Array.from(
    { length: states <= MOST_NOTCHES ? states : 0 },
    (_, state) => `M-9 ${heightOf(node, puzzle, state)}h18`,
  );
  add(group, "path", { class: "notches", d: notches.join("") });
  add(group, "path", { class: "track", d: `M0 ${scaled(top)}V${scaled(bottom)}` });
  if (Number.isInteger(goal)) add(group, "path", { class: "aim", d: `M-17 ${heightOf(node, puzzle, goal)}l-8 -5v10Z` });
  add(group, "rect", { class: "grip", x: -22, y: top * UNIT - 10, width: 44, height: (bottom - top) * UNIT + 20 });
}

function tag(parent, kind, x, y, text) {
  const [group, width] = [add(parent, "g", { class: kind, transform: `translate(${x} ${y})` }), 8 + 6 * text.length];
  add(group, "rect", { x: -width / 2, y: -7.5, width, height: 15, rx: 7.5 });
  add(group, "text", {}, text);
}
