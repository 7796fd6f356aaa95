// The games so far, the last of which is the one in hand. They outlast a reload, and the address names the last.
//
// A game is never changed in place. It holds:
//   source        the puzzle, as the server takes it
//   start, runs   the level, and the moves made since, as [move, times]; a move is a switch, or ~switch for backward
//   board, text   where they have led
//   best          the fewest lights missed at this level, and the least cost of that
//   shortfall     if the lights are right but a quota asks for more presses, which one
//   answer        what Solve or Hint gave, and how many runs there were then
//   mode          what a click does

const KEY = "flipkit games";
const MOST_GAMES = 1000;

let games = [];
try {
  games = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
} catch {
  // Without storage, the address still restores the puzzle and the board.
}

export const current = () => games.at(-1);
export const canUndo = () => games.length > 1;
export const undo = () => canUndo() && games.pop();
export const push = (game) => (games = [...games.slice(1 - MOST_GAMES), game]);
export const amend = (changes) => (games[games.length - 1] = { ...current(), ...changes });
export const gameAt = (address) => games.findLast((game) => addressOf(game) === address);

export function addressOf({ source: { puzzle, changes }, text }) {
  const changed = Object.keys(changes).length ? { changes: JSON.stringify(changes) } : {};
  return `#${new URLSearchParams({ puzzle, ...changed, board: text })}`;
}

export function readAddress(address) {
  const fields = new URLSearchParams(address.slice(1));
  if (!fields.has("puzzle")) return null;
  try {
    return { source: { puzzle: fields.get("puzzle"), changes: JSON.parse(fields.get("changes") ?? "{}") }, board: fields.get("board") };
  } catch {
    throw new Error("This address is damaged; copy it whole, or pick a puzzle.");
  }
}

function store() {
  for (let kept = games.length; kept > 0; kept >>= 1) {
    try {
      return sessionStorage.setItem(KEY, JSON.stringify(games.slice(-kept)));
    } catch {
      // Too much for the browser: try the later half.
    }
  }
}

addEventListener("pagehide", store);
document.addEventListener("visibilitychange", store);
