// Makes a double click count once. Its second half could land on what the first brought up, or tick off a second press.
//
// Quick clicks all count only on an element with `data-repeats`, if they began there. Where its value is "from-third",
// just the second is dropped, so a double click counts once and a volley still goes on.

const NEAR_PIXELS = 24;
const DOUBLE_TAP_MILLISECONDS = 350; // Safari does not count taps itself

let last = { timeStamp: -Infinity }; // where and when a pointer last went down
let [isNear, taps] = [false, 0];
let first = null; // the repeating element on which these clicks began, if any

function notePointer({ clientX, clientY, timeStamp, pointerType }) {
  isNear = Math.hypot(clientX - last.clientX, clientY - last.clientY) < NEAR_PIXELS;
  taps = isNear && pointerType === "touch" && timeStamp - last.timeStamp < DOUBLE_TAP_MILLISECONDS ? taps + 1 : 1;
  last = { clientX, clientY, timeStamp };
}

function dropEcho(event) {
  if (!event.detail) return; // it came from the keyboard
  const [count, element] = [isNear ? Math.max(event.detail, taps) : 1, event.target.closest("[data-repeats]")];
  if (count === 1) first = element;
  else if (!element || element !== first || (count === 2 && element.dataset.repeats === "from-third")) drop(event);
}

function dropHeldKey(event) {
  const isClick = [" ", "Enter"].includes(event.key) && !event.target.closest("input, textarea, #undo");
  if (event.repeat && isClick) drop(event);
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("pointerdown", notePointer, true);
addEventListener("click", dropEcho, true);
addEventListener("keydown", dropHeldKey, true);
