// The way from one step to another.

import { say } from "./dom.js";
import { game, moveTo, placed, played, puzzle } from "./game.js";
import { ask } from "./ask.js";
import { later } from "./turns.js";

// Teaching goes on from the board that the player's game shows, which after an answer is where its presses led.
export async function teach() {
  const from = await placed(game.source, game.step === "answer" ? game.board : game.start);
  await moveTo("teach", {
    ...from,
    seen: null,
    isPressedBackward: false,
    jams: [],
    news: "",
    pupil: puzzle.unseen[0] ?? 0,
  });
}

// Whether an answer is final, rather than a sign that too few switches have been seen.
export const isEnough = (answer, unseen) => answer.status !== "unsolvable" || !unseen.length;

export const showAnswer = (answer, start) => moveTo("answer", { ...start, answer, working: "" });

export function solve(closest = false) {
  const question = (signal) => ask("solve", { ...game.source, board: game.start, closest }, signal);
  later("Solving…", question, async (answer) => {
    if (isEnough(answer, puzzle.unseen)) return showAnswer({ ...answer, closest }, await played([]));
    await teach();
    say("The switches seen so far cannot solve this board, so teach another.");
  });
}

export function go(step) {
  if (step === game.step) return;
  if (step === "teach") return teach();
  return step === "answer" && !game.answer ? solve() : moveTo(step);
}
