// Boards and puzzles that come in or go out: typed, pasted, dropped, chosen, copied and saved.

import { change } from "./changes.js";
import { $, say } from "./dom.js";
import { frame, framed } from "./framing.js";
import { begin, game, placed } from "./game.js";
import { ask, encoded } from "./ask.js";
import boardStep from "./steps/board.js";
import { step } from "./steps/index.js";
import { act, on } from "./turns.js";

// The board on the screen; but where that is the goal, the player's board.
const textShown = async () => (await placed(game.source, game.step === "goal" ? game.board : step().states())).text;

async function openPuzzle(file) {
  const { text } = await ask("decode", { data: await encoded(file) });
  await begin({ puzzle: text, changes: {} }, null, { step: "board" }, true);
}

function requireRoomForBoard() {
  if (game.step === "practice") throw new Error("Practice has a board of its own. To give yours, first choose Leave.");
  if (game.step === "goal") throw new Error("This step sets the goal. Give your picture in the step Board.");
}

// A board that comes in during the step Puzzle or Answer takes the player to the step Board.
async function takeBoard(given, fields) {
  if (step().take) return step().take(given, fields);
  step().check?.();
  await boardStep.take(given, { ...fields, step: "board" });
  say("That is now your board. Undo takes it back.");
}

async function takeFile(file) {
  const isPicture = file.type.startsWith("image/");
  if ($("game").hidden && isPicture) throw new Error("First pick your puzzle, and then give the picture again.");
  if ($("game").hidden || /\.ya?ml$/i.test(file.name)) return openPuzzle(file);
  if (isPicture) return takePicture(file);
  await takeText((await ask("decode", { data: await encoded(file) })).text);
}

function takePicture(file) {
  requireRoomForBoard();
  $("typing").close();
  return frame(file);
}

// Text that is refused is put in the dialog, where it can be mended.
async function takeText(text) {
  if (game.step !== "goal") requireRoomForBoard();
  try {
    await (game.step === "goal" ? change({ goal: text }) : takeBoard(text, { picture: null, draft: null }));
  } catch (error) {
    $("text").value = text;
    if (!$("typing").open) $("typing").showModal();
    throw error;
  }
  $("typing").close();
  if (game.step === "goal") say("That is now the goal. If it was your board, Undo, and give it in the step Board.");
}

async function type() {
  $("text").value = await textShown();
  $("typing").showModal();
  $("text").select();
}

// Safari lets only the click itself write to the clipboard, and the text must wait its turn. So it is promised first.
function promiseClipboard() {
  let supply;
  const blob = new Promise((resolve) => (supply = resolve)).then((text) => new Blob([text], { type: "text/plain" }));
  const write = async () => (await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]), true);
  return { supply, writing: write().catch(() => false) };
}

async function copy({ supply, writing }) {
  supply(await textShown());
  const isCopied = await writing;
  if (!isCopied) await type();
  say(isCopied ? "Copied the board as text." : "The board's text is selected, ready to copy.");
}

async function save() {
  step().check?.();
  const { name: download, text } = await ask("save", { ...game.source, board: game.start });
  Object.assign(document.createElement("a"), {
    download,
    href: `data:application/yaml,${encodeURIComponent(text)}`,
  }).click();
  say(
    `Saved the puzzle and ${game.runs.length ? "its board before any press" : "your board"} as ${download}. To open it again, choose Puzzles.`,
  );
}

// The input is emptied first, so that choosing the same file again counts as a change.
function chooser(button, input, use) {
  $(button).addEventListener("click", () => Object.assign($(input), { value: "" }).click());
  on(
    input,
    "change",
    (file) => file && use(file),
    ({ files }) => files[0],
  );
}

chooser("open", "file", openPuzzle);
chooser("choose", "picture-file", takePicture);
on("use-picture", "click", () => game.draft && takeBoard(...framed()));
on("type", "click", type);
on("use-text", "click", takeText, () => $("text").value);
on("copy", "click", copy, promiseClipboard);
on("save", "click", save);

addEventListener("paste", ({ target, clipboardData }) => {
  const [[file], text] = [clipboardData.files, clipboardData.getData("text")];
  if (file) act(() => takeFile(file));
  else if (text && !$("game").hidden && !target.matches?.("input:not([type]), [type=number], textarea, dialog *"))
    act(() => takeText(text));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  act(() => takeFile(file));
});
