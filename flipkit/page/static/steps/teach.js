// A lesson: the player presses a switch in their game, and shows the board after it. A click changes one light of that.
//
// It adds to the game:
//   trial  the `move` to try, after the moves of a `detour` that makes room for it; null until flipkit has chosen one
//   seen   the board after that move, or null while it is still the game's
//   jams   each move that has jammed, with the board on which it did
//   news   what came of the last trial

import { ask } from "../ask.js";
import { $, offer, plural, say, sentences, write } from "../dom.js";
import { game, placed, pressed, puzzle, record, spent, switchOf, update } from "../game.js";
import { nextTrial, solve } from "../path.js";
import { on } from "../turns.js";
import { backwardClicks, howToClick, stateAfter } from "./lights.js";
import { badgeOf, called, instruction, isSlider } from "./presses.js";

const CONFIRM = "It looks like this";

const seen = () => game.seen ?? game.board;
const changes = () => seen().filter((state, light) => state !== game.board[light]).length;
const isTrying = () => game.trial?.detour.length === 0;
const pupil = () => switchOf(game.trial.move);
const isOwnLight = () => puzzle.nodes.some((node) => node.switch === pupil() && node.light !== null);
const canJam = () => puzzle.controls.ends || puzzle.ordered;
const ways = () => (isSlider(pupil()) ? ["up", "down"] : ["forward", "backward"]);

function request() {
  if (!isTrying()) return instruction([game.trial.detour[0], 1]);
  const [name, way] = [called(pupil()), ways()[Number(game.trial.move < 0)]];
  if (puzzle.reversible[pupil()] && isSlider(pupil())) return `move ${name} one notch ${way}`;
  return `press ${isOwnLight() ? "" : "button "}${name} once${puzzle.reversible[pupil()] ? `, ${way}` : ""}`;
}

function requireTrying() {
  if (!isTrying()) throw new Error(`First do what the line above the board asks.`);
}

export default {
  prompt() {
    if (!game.trial) return 'That press is learnt. Choose "Go on".';
    if (!isTrying()) return `The next switch to be taught needs room. In your game, ${request()}, and say so below.`;
    return sentences(
      !puzzle.unseen.length && "To correct a switch, choose it below.",
      `In your game, ${request()}.`,
      puzzle.reversible[pupil()] && !isSlider(pupil()) && "Call one way forward, such as clockwise, and keep to it.",
      `Then make this board match your game again${isOwnLight() ? ", that one too" : ""}.`,
      puzzle.lattice ? "Click the lights that changed, or give a new screenshot." : howToClick(),
      canJam() && 'If it will not move, choose "It jammed".',
    );
  },
  states: seen,
  isEdited: isTrying,
  hidesLinks: true, // they would move the board each time that one is learnt
  direction: () => isTrying() && backwardClicks(),
  marks: () => (node) => {
    const move = game.trial?.detour[0];
    if (move !== undefined && node.switch === switchOf(move)) return { ring: true, badge: badgeOf(move, 1) };
    return {
      chosen: isTrying() && node.switch === pupil(),
      badge: node.switch !== null && !puzzle.unseen.includes(node.switch) && "✓",
      change: seen()[node.light] !== game.board[node.light] && `was ${puzzle.symbols[game.board[node.light]]}`,
    };
  },
  async take(given, fields) {
    requireTrying();
    await record({ seen: (await placed(game.source, given)).board, ...fields });
  },
  click(node, how) {
    if (!isTrying() && game.trial && node.switch === switchOf(game.trial.detour[0])) return makeRoom();
    requireTrying();
    const state = stateAfter(node, how, seen()[node.light], puzzle.states[node.light]);
    return state !== null && record({ seen: seen().with(node.light, state) });
  },
  status: () =>
    changes() ? `${plural(changes(), "light")} changed.` : sentences(game.news, game.trial && `Now ${request()}.`),
  third: () => isTrying() && !changes() && canJam() && ["It jammed", noteJam],
  second: () => isTrying() && !changes() && ["No change", learn],
  main: () => (isTrying() ? [CONFIRM, confirm] : game.trial ? ["I did that", makeRoom] : ["Go on", solve]),

  check() {
    if (changes()) throw new Error(`This press is not learnt yet. Choose "${CONFIRM}", or Undo your changes.`);
  },

  show() {
    $("trial").hidden = !game.trial;
    if (!game.trial) return;
    const options = puzzle.switches.map((name, each) => [each, puzzle.unseen.includes(each) ? name : `${name} (seen)`]);
    offer($("pupil"), options, pupil());
    $("way").hidden = !isTrying() || !puzzle.reversible[pupil()];
    $("way")
      .querySelectorAll("input")
      .forEach((radio, at) => (radio.checked = at === Number(game.trial.move < 0)));
    write("forward-way", ways()[0]);
    write("backward-way", ways()[1]);
  },
};

function confirm() {
  if (changes()) return learn();
  throw new Error("First click the lights that changed in your game.");
}

// The press is recorded before the search, which may be cut short. The next switch is asked for only once it is known
// to be needed, since a press too many would spoil the answer.
async function learn() {
  const source = await ask("observe", { ...game.source, move: game.trial.move, board: game.board, after: seen() });
  const count = puzzle.switches.length - puzzle.unseen.filter((each) => each !== pupil()).length;
  const news = `${count} of ${puzzle.switches.length} seen.`;
  await record({ ...(await placed(source, seen(), spent())), isTaught: true, news });
  solve();
}

async function noteJam() {
  if (!puzzle.unseen.includes(pupil())) return say("Then try it the other way, or when the board has moved on.");
  const jams = [...game.jams, [game.trial.move, game.board]];
  const trial = await nextTrial(jams);
  await record({ jams, trial, news: "That one jammed." });
  if (!trial) solve();
}

async function makeRoom() {
  const [move, ...detour] = game.trial.detour;
  const start = await placed(game.source, (await pressed([[move, 1]])).board, spent());
  await record({ ...start, trial: { ...game.trial, detour }, news: "" });
}

const tryInstead = (move) => update({ trial: { detour: [], move }, news: "" });

on("pupil", "change", tryInstead, (select) => Number(select.value));
on(
  "way",
  "change",
  (way) => tryInstead(way === "backward" ? ~pupil() : pupil()),
  (radio) => radio.value,
);
