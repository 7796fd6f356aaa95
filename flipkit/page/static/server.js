// Questions to the server. A source is { puzzle, changes }, and goes with every question about a puzzle.

const MOST_REMEMBERED = 50;
const remembered = new Map();

export async function ask(action, given = {}, signal = null) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(given),
    signal,
  };
  const response = await fetch(`api/${action}`, request).catch(() => {
    throw new Error(
      `flipkit is not answering. Your game is kept: run flipkit play --port ${location.port}, and try again.`,
    );
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const cause = answer?.error ?? `flipkit could not answer (error ${response.status}); reload the page, and try again`;
  throw new Error(`${cause[0].toUpperCase()}${cause.slice(1)}${cause.endsWith("?") ? "" : "."}`);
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
