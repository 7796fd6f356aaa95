// Orders the player's actions. Each waits for the one before it, so quick clicks all count. A search does not hold up
// the next action, which cancels it: the last request wins, and a late answer or error is never shown.

import { say } from "./dom.js";

let queue = Promise.resolve();
let search = new AbortController();
let waiting = 0;

async function busy(work) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  await work;
  document.body.setAttribute("aria-busy", --waiting > 0);
}

const report = (error) => say(error.message, true);

export function act(action) {
  const turn = () => {
    search.abort();
    say("");
    return action();
  };
  queue = queue.then(turn).catch(report);
  busy(queue);
}

// From within an action: ask with a signal, and use the answer in a later turn unless another action came first.
export function later(message, question, use) {
  const { signal } = (search = new AbortController());
  const inTurn = (step) => (value) => (queue = queue.then(() => signal.aborted || step(value)).catch(report));
  say(message);
  const used = question(signal).then(inTurn((answer) => (say(""), use(answer))), inTurn(report));
  busy(Promise.race([used, new Promise((end) => signal.addEventListener("abort", end))]));
}
