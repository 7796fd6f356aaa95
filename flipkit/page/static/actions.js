// What the player can do to a game. Each ends in `commit`, so Undo covers them all.

import { $, say } from "./dom.js";
import { begun, blank, pressed, replayed, ticked } from "./game.js";
import * as memory from "./memory.js";
import { current } from "./memory.js";
import { showRules, withChange } from "./rules.js";
import { searchFor } from "./score.js";
import { ask, recall } from "./server.js";
import { later } from "./turns.js";
import { goalBoard, isFlipped, point, puzzle, show, showLights } from "./view.js";

let usedText = ""; // Solve takes pasted text first, unless it was used, or the player has since changed the board

// Show the game in hand, at its address. Back leads to the picker, or to the game before a new one.
export async function refresh(isNew = false) {
  await show();
  [$("picker").hidden, $("game").hidden] = [true, false];
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", memory.addressOf(current()));
  } catch {
    // Safari refuses many changes in a short time. The next one mends the address.
  }
}

export async function commit(game, isNew = false) {
  await recall("describe", game.source); // a game that cannot be shown is not taken up
  if (isNew || (game.source === current()?.source && game.start !== current().start)) usedText = $("text").value;
  memory.push(game);
  await refresh(isNew);
}

export async function open(source, board, mode, isNew = true) {
  const described = await recall("describe", source);
  await commit(await begun(source, board ?? described.start ?? blank(described), mode), isNew);
  scrollTo(0, 0);
}

export function setMode(mode) {
  memory.amend({ mode });
  return refresh();
}

export const undo = () => memory.undo() && refresh();
export const reset = async () => current().runs.length && commit({ ...(await replayed(current(), [])), answer: null });
export const clear = async () => commit(await begun(current().source, blank(puzzle), "edit"));
export const tick = async (step) => commit(await ticked(current(), puzzle, step));

// Clicks on the board

const turned = (state, states, backward) => (state + (backward ? states - 1 : 1)) % states;

// `notch` is the state that was clicked on a slider's track, or typed.
export async function click(node, backward, notch) {
  const game = current();
  if (game.mode === "teach") return teach(node);
  if (game.mode === "play" || game.mode === "look") {
    if (node.switch === null) return say(`${node.name} is a light, not a switch.`);
    const own = puzzle.effects?.[node.switch].find(([light]) => light === node.light)?.[1] ?? 1;
    const isBackward = notch === null || notch === game.board[node.light] ? backward : (notch - game.board[node.light]) * own < 0;
    return game.mode === "look" ? point(node, isBackward) : commit(await pressed(game, [[isBackward ? ~node.switch : node.switch, 1]]));
  }
  if (node.light === null) return say(`${node.name} is a switch; choose Play to press it.`);
  const states = puzzle.states[node.light];
  if (game.mode === "edit") {
    const board = game.board.with(node.light, notch ?? turned(game.board[node.light], states, backward));
    return commit(await begun(game.source, board, "edit"));
  }
  const state = notch ?? turned(goalBoard()[node.light] ?? states, states + 1, backward);
  return change({ goal: goalBoard().with(node.light, state === states ? null : state) });
}

export function type(node, key) {
  const state = puzzle.symbols.indexOf(key);
  if (["edit", "goal"].includes(current().mode) && state >= 0 && state < puzzle.states[node.light]) return click(node, false, state);
}

// Changing the puzzle

export async function change(asked) {
  const game = current();
  if (asked.goal === "picture") return setMode("goal");
  const source = { ...game.source, changes: withChange(puzzle, game.source.changes, asked) };
  const changed = await recall("describe", source).catch((error) => {
    showRules(puzzle);
    throw error;
  });
  const fits = !("size" in asked) && game.board.every((state, light) => state < changed.states[light]);
  const mode = !fits || (game.mode === "teach" && !changed.effects) ? "edit" : game.mode;
  await commit(await begun(source, fits ? game.board : blank(changed), mode));
}

async function teach(node) {
  if (node.light === null) {
    $("pupil").value = node.switch;
    return showLights();
  }
  const [game, pupil, stride] = [current(), Number($("pupil").value), Number($("step").value) || 1];
  const steps = isFlipped() ? [0, 1] : [0, stride, -stride];
  const now = puzzle.effects[pupil].find(([light]) => light === node.light)?.[1] ?? 0;
  const step = steps[(Math.max(0, steps.indexOf(now)) + 1) % steps.length];
  const taught = await ask("teach", { ...game.source, switch: pupil, light: node.light, step });
  await commit(await begun({ ...taught, changes: {} }, game.board, "teach"));
}

export function nextPupil() {
  const isLast = $("pupil").selectedIndex === $("pupil").length - 1;
  $("pupil").selectedIndex = isLast ? 0 : $("pupil").selectedIndex + 1;
  if (!isLast) return showLights();
  $("rules").open = true;
  say("That was the last switch. Check the goal under Size and rules, copy your board, and choose Solve.");
  return setMode("edit");
}

// Searches

export async function solve({ isHint = false, closest = false } = {}) {
  if ($("text").value.trim() && $("text").value !== usedText) await useText();
  const game = current();
  const mode = ["goal", "teach"].includes(game.mode) ? "edit" : game.mode; // those two do not show the board's marks
  const question = (signal) => (!closest && searchFor(game)) || ask("solve", { ...game.source, board: game.board, earlier: game.runs, closest }, signal);
  later("Solving…", question, async (answer) => {
    await commit({ ...game, mode, answer: { ...answer, isHint, after: game.runs.length } });
    $("answer").scrollIntoView({ block: "nearest" });
  });
}

export function newLevel() {
  const [{ source }, par] = [current(), $("par").value ? Number($("par").value) : null];
  later("Making a level…", (signal) => ask("level", { ...source, par }, signal), async ({ board }) => commit(await begun(source, board, "play")));
}

// Text and files

export async function useText() {
  const [{ source, mode }, text] = [current(), $("text").value];
  await commit(await begun(source, text, mode === "edit" ? mode : "play"));
  usedText = text;
  say("The board is in.");
}

export async function copy() {
  $("copied").textContent = current().text;
  const isCopied = await navigator.clipboard?.writeText(current().text).then(() => true, () => false);
  if (!isCopied) getSelection().selectAllChildren($("copied"));
  say(isCopied ? "Copied the board as text." : "The board's text is selected, ready to copy.");
}

export async function save() {
  const { text } = await ask("save", { ...current().source, board: current().board });
  const download = `${puzzle.name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "puzzle"}.yaml`;
  const href = `data:application/yaml,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { download, href }).click();
  say(`Saved the puzzle and this board as ${download}. To open it again, choose Other puzzles.`);
}
