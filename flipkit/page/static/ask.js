// Questions to flipkit. A source is { puzzle, changes }, and goes with every question about a puzzle.

import { send } from "./link.js";

const MOST_REMEMBERED = 50;
const remembered = new Map();

export async function ask(action, given = {}, signal = null) {
  const { error, ...answer } = await send(action, JSON.stringify(given), signal);
  if (error) throw new Error(`${error[0].toUpperCase()}${error.slice(1)}${/[.?]$/.test(error) ? "" : "."}`);
  return answer;
}

// For a question whose answer never changes: the same object each time, from one request.
export function recall(action, given = {}) {
  const key = JSON.stringify([action, given]);
  if (!remembered.has(key)) {
    if (remembered.size >= MOST_REMEMBERED) remembered.delete(remembered.keys().next().value);
    const answer = ask(action, given);
    answer.catch(() => remembered.delete(key));
    remembered.set(key, answer);
  }
  return remembered.get(key);
}

// Bytes travel in base 64.
export function encoded(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(new Error("That file cannot be read; choose it again."));
    reader.readAsDataURL(blob);
  });
}
