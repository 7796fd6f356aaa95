// Teaching: the player presses a switch in their game, and shows the board after it. A click changes one light of that.
//
// It adds to the game: `pupil`, the switch; `isPressedBackward`; `seen`, the board after the press, or null while that
// is still the start; `jams`, the switch of each press that has jammed on this board; and `news`, what came of the last
// press.

import { $, offer, plural, sentences } from "../dom.js";
import { edit, game, placed, puzzle, update } from "../game.js";
import { isEnough, showAnswer } from "../path.js";
import { ask } from "../ask.js";
import { later, on } from "../turns.js";
import { backwardClicks, howToClick, stateAfter } from "./lights.js";
import { called, isSlider } from "./presses.js";

const CONFIRM = "It looks like this";

const seen = () => game.seen ?? game.start;
const changes = () => seen().filter((state, light) => state !== game.start[light]).length;
const isOwnLight = () => puzzle.nodes.some((node) => node.switch === game.pupil && node.light !== null);
const canJam = () => puzzle.controls.ends || puzzle.controls.lit_only;

// The next switch to be taught, going round from the present one.
const nextPupil = (unseen) => unseen.find((each) => each > game.pupil) ?? unseen[0] ?? game.pupil;

function request() {
  const name = called(game.pupil);
  if (!isOwnLight()) return `press button ${name} once${game.isPressedBackward ? ", backward" : ""}`;
  if (!puzzle.reversible[game.pupil]) return `press ${name} once`;
  return isSlider(game.pupil) ? `move ${name} one notch, up or down` : `press ${name} once, either way`;
}

async function take(given, fields) {
  await edit({ seen: (await placed(game.source, given)).start, ...fields });
}

export default {
  prompt() {
    const how = puzzle.lattice ? "Click the lights that changed, or give a new screenshot." : howToClick();
    return `In your game, ${request()}. Then make this board match your game again${isOwnLight() ? ", that one too" : ""}. ${how}`;
  },
  states: seen,
  isEdited: true,
  hidesLinks: true, // they would move the board each time that one is learnt
  direction: backwardClicks,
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
  status: () => (changes() ? `${plural(changes(), "light")} changed.` : sentences(game.news, `Now ${request()}.`)),
  second: () => !changes() && (canJam() ? ["It jammed", skip] : ["No change", learn]),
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
  throw new Error(
    `First click the lights that changed in your game. If none did, choose "${canJam() ? "It jammed" : "No change"}".`,
  );
}

// The next switch is asked for only once it is known to be needed, since a press too many would spoil the answer.
function learn() {
  const press = {
    ...game.source,
    switch: game.pupil,
    backward: game.isPressedBackward,
    board: game.start,
    after: seen(),
  };
  async function question(signal) {
    const start = await placed(await ask("observe", press), press.after);
    return { start, answer: await ask("solve", { ...start.source, board: start.board }, signal) };
  }
  later("Learning that press…", question, ({ start, answer }) => {
    const unseen = puzzle.unseen.filter((each) => each !== game.pupil);
    if (isEnough(answer, unseen)) return showAnswer(answer, start);
    const news = `${puzzle.switches.length - unseen.length} of ${puzzle.switches.length} seen, which is not enough yet.`;
    return edit({ ...start, seen: null, isPressedBackward: false, jams: [], pupil: nextPupil(unseen), news });
  });
}

// A jammed press shows nothing of the switch. It is tried the other way if it has one, and then waits for the board to
// move on.
function skip() {
  const jams = [...game.jams, game.pupil];
  const isStuck = (each) => jams.filter((jam) => jam === each).length > (puzzle.reversible[each] ? 1 : 0);
  if (!isStuck(game.pupil))
    return edit({ jams, isPressedBackward: !isOwnLight() && !game.isPressedBackward, news: "Try the other way." });
  const pupil = [...puzzle.unseen, ...puzzle.switches.keys()].find((each) => !isStuck(each));
  if (pupil === undefined)
    throw new Error(
      "Every switch has jammed, so this board cannot be moved. Reset your game, and copy it again in the step Board.",
    );
  const news = puzzle.unseen.includes(pupil) ? "That one can wait." : "The rest are stuck until the board moves on.";
  return edit({ jams, pupil, isPressedBackward: false, news });
}

on(
  "pupil",
  "change",
  (pupil) => update({ pupil, isPressedBackward: false, news: "" }),
  (select) => Number(select.value),
);
on(
  "pressed-backward",
  "change",
  (isPressedBackward) => update({ isPressedBackward }),
  (box) => box.checked,
);
