// The way from one step to another.

import { game, moveTo, placed, played, puzzle } from "./game.js";
import { ask } from "./server.js";
import { later } from "./turns.js";

// Teaching goes on from the board that the player's game shows, which after an answer is where its presses led.
export async function teach() {
  const from = await placed(game.source, game.step === "answer" ? game.board : game.start);
  await moveTo("teach", { ...from, seen: null, isPressedBackward: false, news: "", pupil: puzzle.unseen[0] ?? 0 });
}

// Show the answer; or, if the switches seen so far are too few for one, go on teaching.
export function solve(closest = false) {
  const question = (signal) => ask("solve", { ...game.source, board: game.start, closest }, signal);
  later("Solving…", question, async (answer) => {
    if (answer.status !== "unsolvable" || !puzzle.unseen.length) {
      await moveTo("answer", { ...(await played([])), answer: { ...answer, closest }, working: "" });
    } else if (game.step !== "teach") {
      await teach();
    }
  });
}

export function go(step) {
  if (step === game.step) return;
  if (step === "teach") return teach();
  return step === "answer" && !game.answer ? solve() : moveTo(step);
}
