// Boards and puzzles that come in or go out: typed, pasted, dropped, chosen, copied and saved.

import { $, say } from "./dom.js";
import { frame } from "./framing.js";
import { begin, game, moveTo, placed } from "./game.js";
import { ask, encoded } from "./ask.js";
import { step } from "./steps/index.js";
import { act, on } from "./turns.js";

// The board on the screen; but where that is the goal, the player's board.
const textShown = async () => (await placed(game.source, game.step === "goal" ? game.start : step().states())).text;

async function openPuzzle(file) {
  const { text } = await ask("decode", { data: await encoded(file) });
  await begin({ puzzle: text, changes: {} }, null, { step: "board" }, true);
}

// A board that comes in during another step takes the player to the step Board.
async function takeBoard(given, fields) {
  if (!step().take) {
    step().check?.();
    await placed(game.source, given); // one that is refused moves nobody
    await moveTo("board");
  }
  await step().take(given, fields);
}

async function takeFile(file) {
  const isPicture = file.type.startsWith("image/");
  if ($("game").hidden && isPicture) throw new Error("First pick your puzzle, and then give the picture again.");
  if ($("game").hidden || /\.ya?ml$/i.test(file.name)) return openPuzzle(file);
  if (isPicture) return frame(file, takeBoard);
  await takeText((await ask("decode", { data: await encoded(file) })).text);
}

async function takeText(text) {
  await takeBoard(text, { picture: null });
  $("typing").close();
}

async function type() {
  $("text").value = await textShown();
  $("typing").showModal();
  $("text").select();
}

async function copy() {
  const isCopied = await navigator.clipboard?.writeText(await textShown()).then(
    () => true,
    () => false,
  );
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
chooser("choose", "picture-file", (file) => frame(file, takeBoard));
on("type", "click", type);
on("use-text", "click", takeText, () => $("text").value);
on("copy", "click", copy);
on("save", "click", save);

addEventListener("paste", ({ target, clipboardData }) => {
  const [[file], text] = [clipboardData.files, clipboardData.getData("text")];
  if (file) act(() => takeFile(file));
  else if (text && !$("game").hidden && !target.matches?.("input:not([type]), [type=number], dialog *"))
    act(() => takeText(text));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  act(() => takeFile(file));
});
