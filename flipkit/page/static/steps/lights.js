// What the steps share in which a click changes a light.

import { say } from "../dom.js";
import { puzzle } from "../game.js";

// The state after a click on the node, out of so many; null if the node is no light. A notch is a state that was
// clicked on a slider's track, or typed.
export function stateAfter(node, { isBackward, notch }, state, states) {
  if (node.light !== null) return notch ?? (state + (isBackward ? states - 1 : 1)) % states;
  say(`${node.name} is a button. Here you change only the lights.`);
  return null;
}

export const backwardClicks = () => puzzle.symbols.length > 2 && "Clicks go backward";

export function howToClick() {
  if (puzzle.nodes.some((node) => node.track)) return "A click on a slider's track moves only that slider.";
  return puzzle.symbols.length > 2
    ? "A click moves one light on to its next state. Count yours in the order in which they come round."
    : "A click flips one light.";
}
