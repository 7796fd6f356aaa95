"""Saved games of Simon Tatham's Flip: a line `KEY:LENGTH:VALUE` for each setting, and then for each move.

The file keeps the moves that were undone too. STATEPOS counts the positions up to the one that the player saw.
"""

import re
from collections.abc import Iterator

from flipkit.formats.flip_id import GAME_ID, Game, game_of
from flipkit.model.declaration import Declaration
from flipkit.model.errors import Place, PuzzleError, Text, plural, quote

MOST_BYTES = 2 * 2**20  # a 50x50 game with 20,000 moves
LINE = re.compile(r"([A-Z]+)\s*:([0-9]{1,9}):(.*)")
MOVES = "MOVE", "SOLVE", "RESTART"
MEND = "save the game again"


def read(text: str, source: str) -> Declaration:
    """The puzzle, whose start is the position that the player saw when the game was saved."""
    if len(text) > MOST_BYTES:
        raise PuzzleError(f"the saved game is too large: the limit is {MOST_BYTES >> 20} MB", Place(source))
    fields: dict[str, Text] = {}
    moves = []
    for key, value in _lines(text, source):
        if key in MOVES:
            moves.append((key, value))
        elif fields.setdefault(key, value) is not value:
            raise PuzzleError(f"{key} is already on line {fields[key].place.line}; keep one game to a file", value)
    if (name := fields.get("GAME", "Flip")) != "Flip":
        raise PuzzleError(f"this is a saved game of {quote(name)}; flipkit reads only Flip's", name)
    for key in "VERSION", "GAME", "CPARAMS", "DESC", "NSTATES", "STATEPOS":
        if key not in fields:
            raise PuzzleError(f"the saved game has no line {key}; {MEND}", Place(source))
    if (version := fields["VERSION"]) != "1":
        raise PuzzleError(f"this flipkit reads saved games of version 1, not {quote(version)}", version)
    if not (game_id := GAME_ID.fullmatch(f"{fields['CPARAMS']}:{fields['DESC']}")):
        raise PuzzleError(f"CPARAMS and DESC do not make a game ID; {MEND}", fields["DESC"])
    game = game_of(game_id, fields["DESC"].place)
    boards = {str(position): board for position, board in enumerate(_played(game, moves, fields["DESC"]), 1)}
    count, position = fields["NSTATES"], fields["STATEPOS"]
    if count != str(len(boards)) or position not in boards:
        cause = f"position {quote(position)} of {quote(count)} was saved, but the file has {plural(len(moves), 'move')}"
        raise PuzzleError(f"{cause}; {MEND}", position)
    return game._replace(start=boards[position]).declaration()


def _lines(text: str, source: str) -> Iterator[tuple[str, Text]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line:
            if not (match := LINE.fullmatch(line)) or len(match[3]) != int(match[2]):
                cause = f"{quote(line)} is not KEY:LENGTH:VALUE with a value of that length"
                raise PuzzleError(f"{cause}; {MEND}", Place(source, number))
            yield match[1], Text.at(match[3], Place(source, number))


def _played(game: Game, moves: list[tuple[str, Text]], description: str) -> Iterator[int]:
    """The first board, and that after each move. SOLVE only marks the squares to press."""
    squares = (f"M{x},{y}" for y in range(game.height) for x in range(game.width))
    flips = dict(zip(squares, game.flips, strict=True))
    board = game.start
    yield board
    for key, move in moves:
        if key == "MOVE" and move in flips:
            board ^= flips[move]
        elif key == "RESTART" and move == description:
            board = game.start
        elif key != "SOLVE":
            raise PuzzleError(f"{key} {quote(move)} is no move in this {game.width}x{game.height} game; {MEND}", move)
        yield board
