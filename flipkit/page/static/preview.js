// What the switch under the pointer would change.

import { plural } from "./dom.js";
import { foreseen, game, puzzle, switchOf } from "./game.js";
import { redraw } from "./turns.js";

const MOST_NAMED = 12;

let pointed = null; // a node, and how it would be clicked
let known = {}; // a game and a move, and then what flipkit says of it

// With no node, stop pointing.
export function point(node, how) {
  pointed = node && { node, how, puzzle, step: game.step };
  redraw();
}

// The steps by light, and a sentence. They are empty until flipkit has answered.
export function preview(step) {
  const isCurrent = pointed?.puzzle === puzzle && pointed.step === game.step;
  const move = isCurrent ? (step.moveAt?.(pointed.node, pointed.how) ?? null) : null;
  if (move !== null && (known.game !== game || known.move !== move)) inquire(move);
  if (move === null || !known.steps) return { steps: new Map(), sentence: "" };
  const { steps, refusal } = known;
  const names =
    steps.length > MOST_NAMED
      ? plural(steps.length, "light")
      : steps.map(([light]) => puzzle.nodes[light].name).join(" · ");
  const effect = `${puzzle.switches[switchOf(move)]}${move < 0 ? " backward" : ""} changes ${names || "nothing"}`;
  return { steps: new Map(steps), sentence: game.step === "practice" && refusal ? refusal : effect };
}

async function inquire(move) {
  const mine = (known = { game, move, steps: known.move === move && known.game.source === game.source && known.steps });
  Object.assign(mine, await foreseen([move, 1]).catch(() => ({})));
  if (mine === known) redraw();
}
