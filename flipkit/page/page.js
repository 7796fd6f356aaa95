// Plays the puzzle here, and asks the server only for answers, levels and board text.
// Whatever the puzzle's author wrote goes in through textContent or an attribute, so it stays text.

const UNIT = 48;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const $ = (id) => document.getElementById(id);
const puzzle = await (await fetch("puzzle")).json();
const states = puzzle.symbols.length;
const blank = puzzle.nodes.filter((node) => node.light !== null).map(() => 0);

let start = blank; // the level
let presses = []; // the moves made since: a switch, or ~switch for its backward press
let par = null; // what the server said of the level
let plan = []; // the marked moves in turn, each with how often it is to be made
let weights = []; // the marked certificate, by light
let turn = 0; // rises with every change, so that a late answer about an older board is dropped
let waiting = 0;

// The game

const switchOf = (move) => Math.max(move, ~move);

// The board after the move, or null if a light would pass its end.
function after(before, move) {
  const now = [...before];
  for (const [light, step] of puzzle.effects[switchOf(move)]) {
    const [moved, k] = [now[light] + (move < 0 ? -step : step), puzzle.states[light]];
    if (puzzle.stops && (moved < 0 || moved >= k)) return null;
    now[light] = ((moved % k) + k) % k;
  }
  return now;
}

const board = () => presses.reduce(after, start);

function missed(now) {
  if (puzzle.goal !== "uniform") return now.filter((state, light) => state !== (puzzle.goal[light] ?? state)).length;
  const tally = new Map();
  for (const state of now) tally.set(state, (tally.get(state) ?? 0) + 1);
  return now.length - Math.max(...tally.values());
}

const spent = () => presses.reduce((sum, pressed) => sum + puzzle.costs[switchOf(pressed)], 0);

function changed(message = "") {
  turn += 1;
  plan = [];
  weights = [];
  say(message);
}

function setLevel(level, message) {
  [start, presses, par] = [level, [], null];
  changed(message);
}

function press(node, backward) {
  if (node.switch === null) return say(`${node.name} is a light, not a switch.`);
  if (puzzle.locked[node.switch]) return say(`${node.name} is locked.`);
  if (backward && !puzzle.reversible[node.switch]) return say(`${node.name} cannot be pressed backward.`);
  const move = backward ? ~node.switch : node.switch;
  if (puzzle.guards && !board()[puzzle.guards[node.switch]]) return say(`${node.name} is not lit.`);
  if (!after(board(), move)) return say(`${node.name} jams: a light is at its end.`);
  const at = plan.findIndex(([planned], turn) => planned === move && (turn === 0 || !puzzle.ordered));
  const rest = at < 0 ? [] : plan.with(at, [move, plan[at][1] - 1]).filter(([, times]) => times);
  presses.push(move);
  changed(verdict());
  plan = rest;
}

function verdict() {
  const left = missed(board());
  if (par?.status !== "optimal") return left ? "" : "Solved!";
  if (left > par.missed) return "";
  const done = left ? "As close as can be" : "Solved";
  return spent() === par.cost ? `${done} at par!` : `${done}, ${spent() - par.cost} over par.`;
}

function edit(node) {
  if (node.light === null) return say(`${node.name} is a switch; choose Play to press it.`);
  const now = board();
  setLevel(now.with(node.light, (now[node.light] + 1) % puzzle.states[node.light]));
}

// The server

async function ask(action, given) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(given) };
  const response = await fetch(action, request).catch(() => {
    throw new Error("flipkit is not answering; start it again with flipkit play");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function findPar() {
  const level = start;
  if (par) return;
  const answer = await ask("solve", level);
  if (start === level) par = answer;
}

async function mark(all) {
  const asked = turn;
  say("Solving…");
  const answer = presses.length === 0 && par?.status === "optimal" ? par : await ask("solve", board());
  if (asked !== turn) return;
  if (presses.length === 0) par = answer;
  weights = answer.weights;
  if (answer.runs.length === 0) return say(answer.sentence);
  const [[next]] = answer.runs;
  plan = all ? answer.runs : [[next, 1]];
  $("play").checked = true;
  const name = puzzle.nodes.find((node) => node.switch === switchOf(next)).name + (next < 0 ? " backward" : "");
  const doubt = answer.status === "optimal" ? "" : " It leads to a solution, not proved cheapest.";
  const how = puzzle.ordered ? "Follow the ring, in order." : "Press the ringed switches in any order.";
  say(all ? `${answer.sentence} ${how}` : `Press ${name}, which is ringed.${doubt}`);
}

async function newLevel() {
  say("Making a level…");
  setLevel((await ask("level", $("par").value ? Number($("par").value) : null)).states);
  $("play").checked = true;
  show();
  await findPar();
}

async function loadText() {
  setLevel((await ask("convert", $("text").value)).states, "The board is in.");
  show();
  await findPar();
}

async function copyText() {
  const { text } = await ask("convert", board());
  $("text").value = text;
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  if (!copied) $("text").select();
  say(copied ? "Copied the board as text." : "The board's text is selected, ready to copy.");
}

// The picture

function add(parent, tag, attributes, text) {
  const element = document.createElementNS($("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text ?? "";
  return parent.appendChild(element);
}

function drawNode(node, at) {
  const place = `translate(${node.x * UNIT} ${node.y * UNIT})`;
  // Cells are one stop for Tab, with the arrows inside. A graph has no rows for arrows, so each node is a stop.
  const tabindex = node.label || at === 0 ? 0 : -1;
  const group = add($("board"), "g", { class: "node", role: "button", transform: place, tabindex });
  group.dataset.name = node.name;
  add(group, "title", {}, node.name);
  add(group, "path", { class: "outline", d: node.outline, transform: `scale(${UNIT})` });
  add(group, "text", { class: "symbol" });
  if (node.label) {
    add(group, "text", { class: "name", x: node.label[0] * UNIT, y: node.label[1] * UNIT }, node.name.slice(0, 24));
  }
  add(group, "circle", { class: "ring", r: 15.5 });
  add(group, "path", { class: "diamond", d: "M0 -18L18 0L0 18L-18 0Z" });
  add(group, "path", { class: "lock", d: "M-15 15L15 -15" });
  const badge = add(group, "g", { class: "badge", transform: "translate(13 -13)" });
  add(badge, "circle", { r: 8.5 });
  add(badge, "text", {});
  const click = acting((event) => ($("edit").checked ? edit(node) : press(node, event.shiftKey !== $("backward").checked)));
  group.addEventListener("click", click);
  group.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") click(event);
    if (event.key in ARROWS) move(event, at);
  });
  return group;
}

function move(event, from) {
  event.preventDefault();
  const [dx, dy] = ARROWS[event.key];
  const distances = puzzle.nodes.map(({ x, y }) => {
    const [right, down] = [x - puzzle.nodes[from].x, y - puzzle.nodes[from].y];
    const ahead = right * dx + down * dy;
    return ahead > 0.1 ? ahead + 4 * Math.abs(right * dy + down * dx) : Infinity;
  });
  const least = Math.min(...distances);
  if (least === Infinity) return;
  const to = distances.indexOf(least);
  puzzle.nodes.forEach((node, at) => groups[at].setAttribute("tabindex", node.label || at === to ? 0 : -1));
  groups[to].focus();
}

function showNode(node, group, now, weighed) {
  const symbol = node.light === null ? "" : puzzle.symbols[now[node.light]];
  const [fill, ink] = node.light === null ? ["#fff", "#16202e"] : puzzle.shades[now[node.light]];
  const [move, times] = (puzzle.ordered ? plan.slice(0, 1) : plan).find(([each]) => switchOf(each) === node.switch) ?? [];
  const [count, weight, locked] = [move < 0 ? -times : times, weights[node.light], puzzle.locked[node.switch]];
  const number = ((states > 2 || count < 0) && count) || (weighed && weight) || "";
  const classes = { marked: count, weighted: weight, locked, numbered: number };
  for (const [name, on] of Object.entries(classes)) group.classList.toggle(name, Boolean(on));
  group.setAttribute("color", ink);
  group.querySelector(".outline").setAttribute("fill", fill);
  group.querySelector(".symbol").textContent = symbol;
  group.querySelector(".symbol").setAttribute("font-size", Math.min(17, 45 / (symbol.length || 1)));
  group.querySelector(".badge text").textContent = number;
  const said = [node.name, symbol && `is ${symbol}`, locked && "locked", count && `to press ${count}`, weight && `marked ${weight}`];
  group.setAttribute("aria-label", said.filter(Boolean).join(", "));
  group.setAttribute("aria-disabled", $("edit").checked ? node.light === null : node.switch === null || locked);
}

function show() {
  const now = board();
  const weighed = new Set(weights.filter(Boolean)).size > 1;
  puzzle.nodes.forEach((node, at) => showNode(node, groups[at], now, weighed));
  const cost = puzzle.costs.some((each) => each > 1) ? `, cost ${spent()}` : "";
  const pars = { optimal: `par ${par?.cost}${par?.missed ? `, missing ${par.missed}` : ""}`, feasible: `par at most ${par?.cost}`, unsolvable: "impossible" };
  const pressed = `${presses.length} ${presses.length === 1 ? "press" : "presses"}${cost}`;
  $("score").textContent = $("edit").checked ? "Editing" : [pressed, pars[par?.status]].filter(Boolean).join(" · ");
  for (const id of ["undo", "reset"]) $(id).setAttribute("aria-disabled", presses.length === 0);
  document.body.setAttribute("aria-busy", waiting > 0);
}

function say(message, isError = false) {
  $("message").textContent = message;
  $("message").classList.toggle("error", isError);
}

// An event handler that does the action, reports what went wrong, and redraws.
function acting(action) {
  return async (event) => {
    if (event?.type !== "change") event?.preventDefault();
    waiting += 1;
    document.body.setAttribute("aria-busy", true);
    try {
      await action(event);
    } catch (error) {
      say(`${error.message[0].toUpperCase()}${error.message.slice(1)}.`, true);
    }
    waiting -= 1;
    show();
  };
}

function goalSentence() {
  if (puzzle.goal === "uniform") return "Goal: every light the same.";
  const [first] = puzzle.goal;
  const isFilled = first !== null && puzzle.goal.every((state) => state === first);
  return isFilled ? `Goal: every light at ${puzzle.symbols[first]}.` : `Goal:\n${puzzle.goalText}`;
}

document.title = $("name").textContent = puzzle.name || "flipkit";
$("description").textContent = puzzle.description;
$("directions").hidden = !puzzle.reversible.includes(true);
$("goal").textContent = goalSentence();
$("board").setAttribute("viewBox", `0 0 ${puzzle.width * UNIT} ${puzzle.height * UNIT}`);
for (const [x, y, side] of puzzle.frames) {
  add($("board"), "rect", { class: "frame", x: x * UNIT, y: y * UNIT, width: side * UNIT, height: side * UNIT, rx: 7 });
}
for (const [from, to, arrow] of puzzle.links) {
  const d = `M${[...from, ...to].map((number) => number * UNIT).join(" ")}`;
  add($("board"), "path", { class: "link", d, "marker-end": arrow ? "url(#arrow)" : "none" });
}
const groups = puzzle.nodes.map(drawNode);

const takeBack = (keep) => {
  presses = presses.slice(0, keep);
  changed();
};
const clear = () => {
  $("edit").checked = true;
  setLevel(blank, "Click the lights to copy a board, then ask for a hint or the solution.");
};
const buttons = { hint: () => mark(false), solve: () => mark(true), undo: () => takeBack(-1), reset: () => takeBack(0) };
for (const [id, action] of Object.entries({ ...buttons, clear, load: loadText, copy: copyText })) {
  $(id).addEventListener("click", acting(action));
}
$("new").addEventListener("submit", acting(newLevel));
$("play").addEventListener("change", acting(findPar));
$("edit").addEventListener("change", acting(() => changed("Click a light to change it.")));

start = puzzle.start ?? blank;
show();
await acting(puzzle.start ? findPar : newLevel)();
