// The way from one step to another.

import { ask } from "./ask.js";
import { game, moveTo, placed, puzzle, record, spent, update } from "./game.js";
import { later } from "./turns.js";

export const nextTrial = async (jams) => (await ask("trial", { ...game.source, board: game.board, jams })).trial;

// Go on from the board as it is now: to its answer, or to a lesson if the switches seen so far are too few.
export function solve(closest = false) {
  const [{ source, board, jams }, earlier] = [game, spent()];
  const isInLesson = game.step === "teach"; // then this is the second half of a change that was recorded
  async function use({ trial, ...answer }) {
    const news = isInLesson ? game.news : "The switches seen so far cannot solve this board.";
    if (trial) return moveTo("teach", { trial, seen: null, news });
    const fields = { ...(await placed(source, board, earlier)), answer: { ...answer, closest }, working: "" };
    await moveTo("answer", fields, isInLesson ? update : record);
  }
  later("Solving…", (signal) => ask("solve", { ...source, board, earlier, jams, closest }, signal), use);
}

async function teach() {
  const trial = (await nextTrial(game.jams)) ?? { detour: [], move: puzzle.unseen[0] ?? 0 };
  await moveTo("teach", { trial, seen: null, news: "" });
}

export function go(step) {
  if (step === game.step) return;
  if (step === "teach") return teach();
  return step === "answer" && !game.answer ? solve() : moveTo(step);
}
