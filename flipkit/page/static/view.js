// Shows the game in hand, as its step says.

import { showBoard } from "./board.js";
import { goalKind } from "./changes.js";
import { $, add, write } from "./dom.js";
import { UNIT, picture } from "./drawing.js";
import { backdrop, game, isUntaught, puzzle } from "./game.js";
import { showTray } from "./pieces.js";
import { preview } from "./preview.js";
import { step } from "./steps/index.js";

let described = null; // the puzzle whose name and notes are shown

export const BAR = ["third", "second", "main"]; // each is a button's id, and the member of a step that fills it

export function show() {
  document.title = puzzle.name;
  $("game").dataset.step = game.step;
  if (described !== puzzle) showNotes((described = puzzle));
  for (const element of document.querySelectorAll("[data-steps]"))
    element.hidden = !element.dataset.steps.split(" ").includes(game.step);
  for (const button of $("path").children) {
    button.hidden = button.value === "teach" && !puzzle.hasLesson;
    button.setAttribute("aria-current", button.value === game.step && "step");
  }
  $("practise").hidden ||= isUntaught();
  step().show?.();
  write("prompt", step().prompt());
  showBar();
  showTools();
  showLights();
}

function showNotes() {
  for (const id of ["name", "description", "facts"]) write(id, puzzle[id] ?? "");
  $("notes").replaceChildren();
  for (const note of puzzle.notes) add($("notes"), "li", {}, note);
  if ($("target").toggleAttribute("hidden", goalKind(puzzle) !== "pattern")) return;
  picture($("target"), puzzle, puzzle.goal, { hidesLinks: true });
  $("target").style.setProperty("--across", $("target").viewBox.baseVal.width / UNIT);
}

function showBar() {
  write("status", step().status?.() ?? "");
  $("status").classList.toggle("won", Boolean(step().isWon?.()));
  $("undo").setAttribute("aria-disabled", !game.past.length);
  for (const id of BAR) {
    const [words = ""] = step()[id]?.() || [];
    write(id, words);
    $(id).hidden = !words;
  }
}

const ownPicture = () => game.step !== "goal" && backdrop;

function showTools() {
  showTray();
  const direction = step().direction?.();
  $("direction").hidden = !direction;
  $("direction").lastChild.textContent = direction || "";
  $("backward").checked = Boolean(direction && game.isBackward);
  $("choose").hidden ||= !puzzle.lattice;
  $("reframe").hidden ||= !backdrop;
  $("board").toggleAttribute("data-repeats", Boolean(step().isEdited?.()) || game.step === "practice");
  $("backdrop").hidden = !ownPicture();
  $("pictured").checked = !game.isPictureHidden;
}

function showLights() {
  const [states, marks, pointed] = [step().states(), step().marks?.(), preview(step())];
  const isFlipped = puzzle.symbols.length === 2 && !puzzle.controls.ends; // so up and down are alike
  const signed = (amount) => (isFlipped && amount % 2 ? "±" : amount < 0 ? `−${-amount}` : `+${amount}`);
  write("preview", pointed.sentence);
  const setting = { hidesLinks: Boolean(step().hidesLinks), backdrop: (!game.isPictureHidden && ownPicture()) || null };
  showBoard(puzzle, setting, (node) => {
    const amount = pointed.steps.get(node.light);
    const look = { state: states[node.light], change: amount && signed(amount), ...marks?.(node) };
    const pictured = setting.backdrop && game.picture.states[game.picture.groups[node.light]];
    const isOutdated = setting.backdrop && node.light !== null && pictured !== look.state;
    if (isOutdated)
      look.cover = game.colours?.[look.state] ? `rgb(${game.colours[look.state]})` : puzzle.shades[look.state][0];
    const said = [
      node.name,
      node.tile && `tile ${node.tile}`,
      node.light !== null && `is ${look.state === "=" ? "like the others" : (puzzle.symbols[look.state] ?? "any")}`,
      puzzle.locked[node.switch] && !puzzle.unseen.includes(node.switch) && "locked",
      look.ring && `to press ${look.badge}`.trim(),
      look.chosen && "being taught",
      look.diamond && `marked ${look.diamond}`,
      look.cross && "missed",
    ];
    return { ...look, said: said.filter(Boolean).join(", ") };
  });
}
