// Orders the player's actions. Each waits for the one before it, so quick clicks all count. A search does not hold up
// the next action, which cancels it: the last request wins, and a late answer or error is never shown.
//
// The page is drawn afresh from the game after every turn, even one that failed, so it never shows what is not so.

import { $, say } from "./dom.js";

const MOMENT_MILLISECONDS = 300;

let queue = Promise.resolve();
let search = new AbortController();
let waiting = 0;

export const redraw = () => dispatchEvent(new Event("redraw"));

async function busy(work) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  await work;
  document.body.setAttribute("aria-busy", --waiting > 0);
}

const report = (error) => say(error.message, true);
const enqueue = (turn) => (queue = queue.then(turn).catch(report).then(redraw));

export function act(action) {
  const turn = () => {
    search.abort();
    say("");
    return action();
  };
  return busy(enqueue(turn));
}

// From within an action: ask with a signal, and use the answer in a later turn unless another action came first.
export function later(message, question, use) {
  const { signal } = (search = new AbortController());
  const inTurn = (step) => (value) => enqueue(() => signal.aborted || step(value));
  say(message);
  const used = question(signal).then(
    inTurn((answer) => (say(""), use(answer))),
    inTurn(report),
  );
  busy(cancellable(Promise.race([used, new Promise((end) => signal.addEventListener("abort", end))])));
}

// Offer the button Cancel while the search lasts, unless it is over in a moment.
async function cancellable(searching) {
  const offering = setTimeout(() => ($("cancel").hidden = false), MOMENT_MILLISECONDS);
  await searching;
  clearTimeout(offering);
  $("cancel").hidden = true;
}

// Make an event on an element an action. `read` takes what the action needs at once, since it may have to wait its
// turn.
export function on(id, kind, action, read = () => undefined) {
  $(id).addEventListener(kind, (event) => {
    if (kind === "submit") event.preventDefault();
    const given = read(event.target);
    act(() => action(given));
  });
}
