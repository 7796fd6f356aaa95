// The page's address, which holds a puzzle and its board.

const KEYS = ["puzzle", "changes", "board"];
const LATEST = "flipkit latest game";
const DAMAGED = "This address is cut short or damaged; copy it whole, or pick a puzzle.";

// The length comes first, since what is left of a cut address could well be another puzzle.
export function addressOf({ source: { puzzle, changes }, text }) {
  const fields = { puzzle, ...(Object.keys(changes).length && { changes: JSON.stringify(changes) }), board: text };
  return `#${new URLSearchParams({ length: Object.values(fields).join("").length, ...fields })}`;
}

// The source and the board, or null if the address names no puzzle. One that was written by hand needs no length.
export function readAddress(address) {
  const fields = new URLSearchParams(address.slice(1));
  const length = KEYS.map((key) => fields.get(key) ?? "").join("").length;
  if (fields.has("length") && !(length && length >= Number(fields.get("length")))) throw new Error(DAMAGED);
  if (!fields.has("puzzle")) return null;
  const [puzzle, board] = [fields.get("puzzle"), fields.get("board")];
  try {
    const isSuspect = board === null && puzzle.includes("\n") && !puzzle.endsWith("\n");
    return { source: { puzzle, changes: JSON.parse(fields.get("changes") ?? "{}") }, board, isSuspect };
  } catch {
    throw new Error(DAMAGED);
  }
}

// A reload that fails wipes the game's id from the browser's history, so the tab keeps a note of it too.
export const noteLatest = (id) => sessionStorage.setItem(LATEST, JSON.stringify({ id, address: location.href }));

// The id of the game that this tab last showed, if that was at the present address.
export function latestHere() {
  try {
    const { id, address } = JSON.parse(sessionStorage.getItem(LATEST));
    return address === location.href ? id : null;
  } catch {
    return null;
  }
}
