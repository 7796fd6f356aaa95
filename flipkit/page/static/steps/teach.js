// Teaching: the player presses a switch in their game, and shows the board after it. A click changes one light of that.
//
// It adds to the game: `pupil`, the switch; `isPressedBackward`; `seen`, the board after the press, or null while that is
// still the start; and `news`, what the last press taught.

import { $, offer, plural, sentences } from "../dom.js";
import { edit, game, placed, puzzle, update } from "../game.js";
import { solve } from "../path.js";
import { ask } from "../server.js";
import { on } from "../turns.js";
import { countDown, howToClick, stateAfter } from "./lights.js";
import { called } from "./presses.js";

const CONFIRM = "It looks like this";

const seen = () => game.seen ?? game.start;
const changes = () => seen().filter((state, light) => state !== game.start[light]).length;
const isOwnLight = () => puzzle.nodes.some((node) => node.switch === game.pupil && node.light !== null);
const canJam = () => puzzle.controls.ends || puzzle.controls.lit_only;

// The next switch to be taught, going round from the present one.
const nextPupil = (unseen) => unseen.find((each) => each > game.pupil) ?? unseen[0] ?? game.pupil;

async function take(given, fields) {
  await edit({ seen: (await placed(game.source, given)).start, ...fields });
}

export default {
  prompt() {
    const way = puzzle.reversible[game.pupil] && isOwnLight() ? "once, either way" : "once";
    const name = isOwnLight() ? called(game.pupil) : `button ${called(game.pupil)}`;
    return `In your game, press ${name} ${way}. Then make this board match your game again, even the thing that you pressed. ${howToClick()}`;
  },
  states: seen,
  isEdited: true,
  hidesLinks: true, // they would move the board each time that one is learnt
  direction: countDown,
  marks: () => (node) => ({
    chosen: node.switch === game.pupil,
    badge: node.switch !== null && !puzzle.unseen.includes(node.switch) && "✓",
    change: seen()[node.light] !== game.start[node.light] && `was ${puzzle.symbols[game.start[node.light]]}`,
  }),
  take,
  click(node, how) {
    const state = stateAfter(node, how, seen()[node.light], puzzle.states[node.light]);
    return state !== null && edit({ seen: seen().with(node.light, state) });
  },
  status: () => (changes() ? `${plural(changes(), "light")} changed.` : sentences(game.news, `Now press ${called(game.pupil)} in your game.`)),
  second: () => !changes() && (canJam() ? ["It jammed", skip] : ["Nothing changed", learn]),
  main: () => [CONFIRM, confirm],

  check() {
    if (changes()) throw new Error(`This press is not learnt yet. Choose "${CONFIRM}", or Undo your changes.`);
  },

  show() {
    const options = puzzle.switches.map((name, each) => [each, puzzle.unseen.includes(each) ? name : `${name} (seen)`]);
    offer($("pupil"), options, game.pupil);
    $("pupil-direction").hidden = !puzzle.reversible[game.pupil] || isOwnLight();
    $("pressed-backward").checked = game.isPressedBackward;
  },
};

function confirm() {
  if (changes()) return learn();
  throw new Error(`First click the lights that changed in your game. If none did, choose "${canJam() ? "It jammed" : "Nothing changed"}".`);
}

async function learn() {
  const press = { switch: game.pupil, backward: game.isPressedBackward, board: game.start, after: seen() };
  const start = await placed(await ask("observe", { ...game.source, ...press }), seen());
  const unseen = puzzle.unseen.filter((each) => each !== game.pupil);
  const news = `${puzzle.switches.length - unseen.length} of ${puzzle.switches.length} seen, which is not enough yet.`;
  await edit({ ...start, seen: null, isPressedBackward: false, pupil: nextPupil(unseen), news });
  solve();
}

// A jammed press shows nothing of the switch, so it is asked for again once the board has moved on.
function skip() {
  const pupil = nextPupil(puzzle.unseen);
  const isLast = pupil === game.pupil;
  const otherWay = puzzle.reversible[game.pupil] ? "Try it the other way, or free" : "Free";
  const news = isLast ? `${otherWay} it with another press: pick that under "Switch to teach".` : "That one can wait.";
  return edit({ pupil, isPressedBackward: false, news });
}

on("pupil", "change", (pupil) => update({ pupil, isPressedBackward: false, news: "" }), (select) => Number(select.value));
on("pressed-backward", "change", (isPressedBackward) => update({ isPressedBackward }), (box) => box.checked);
