"""A pack: the boards of a file or a text, all checked before the first is solved."""

import io
import marshal
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from typing import NamedTuple

from flipkit.formats.files import contents, decoded, is_picture, opened
from flipkit.formats.kinds import holds_objects
from flipkit.formats.sizing import Sizing
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.frozen import packed
from flipkit.model.puzzle import Puzzle
from flipkit.model.text.lines import Titled
from flipkit.model.values import whole_number

LIGHTS_PER_BLOCK = 2**16
# Why an option does not apply.
IS_BOARD_TEXT = "is for JSON levels, which are objects, and this is board text"
IS_PICTURE = "is for JSON levels, and this is a picture"
IS_TEXT = "is for a picture, and this is text"


class Block(NamedTuple):
    """Some boards of one puzzle. As bytes they take a fraction of the memory that objects would."""

    puzzle: Puzzle
    boards: int
    data: bytes


class Pack:
    """Boards with their puzzles, which can be counted, and read any number of times."""

    def __init__(self, found: Iterable[tuple[Puzzle, Titled]]) -> None:
        self.counts: dict[Puzzle, int] = {}  # how many boards each puzzle has
        self._blocks: list[Block] = []
        for puzzle, run in groupby(found, itemgetter(0)):
            block_length = max(1, LIGHTS_PER_BLOCK // len(puzzle.lights))
            while block := [(packed(states), title) for _, (states, title) in islice(run, block_length)]:
                self._blocks.append(Block(puzzle, len(block), marshal.dumps(block)))
                self.counts[puzzle] = self.counts.get(puzzle, 0) + len(block)

    def __len__(self) -> int:
        return sum(self.counts.values())

    def __iter__(self) -> Iterator[Board]:
        return _boards(self._blocks)

    def puzzles(self) -> Iterator[Puzzle]:
        """Each board's puzzle."""
        return chain.from_iterable(repeat(block.puzzle, block.boards) for block in self._blocks)

    def boards_of(self, puzzle: Puzzle) -> Iterator[Board]:
        return _boards(block for block in self._blocks if block.puzzle is puzzle)

    def runs(self) -> Iterator[tuple[Puzzle, Iterator[Board]]]:
        """The boards in order, with those of one puzzle together while they follow each other."""
        return ((puzzle, _boards(list(blocks))) for puzzle, blocks in groupby(self._blocks, itemgetter(0)))


def _boards(blocks: Iterable[Block]) -> Iterator[Board]:
    for puzzle, _, data in blocks:
        notation = puzzle.notation
        for states, title in marshal.loads(data):
            yield Board(states, notation, title)


def read_boards(
    puzzle: Puzzle,
    path: str | os.PathLike[str],
    colours: Sequence[str] | None = None,
    box: Sequence[int] | None = None,
    *,
    board_key: str | None = None,
    lit_from: int | None = None,
) -> Iterator[Board]:
    """Read the boards in a file of board text or JSON levels, or the one board in a picture.

    Args:
        puzzle: The puzzle that the boards are for.
        path: The file. All of it is checked before this returns.
        colours: For a picture, a CSS colour for each state in order. Without them, a picture must plainly show
            which of two states is lit.
        box: For a picture, the board's left, top, right and bottom, in pixels; or x and y of its four corners,
            clockwise from the top left. By default it is looked for.
        board_key: For JSON levels, the key that holds each level's board. By default it is worked out.
        lit_from: For JSON levels that list the positions of the lit lights, the number of the first light: 0 or 1.

    Returns:
        An iterator over the boards in order, each with its title if it has one.

    Raises:
        PuzzleError: If the file cannot be read, any board in it does not fit the puzzle, or a level changes the puzzle
            or its goal. `read_levels` reads such a level.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("levels.json").write_text('[{"title": "Corners", "lit": [1, 4]}]')
        >>> boards = flipkit.read_boards(flipkit.Puzzle.from_grid(2), "levels.json", lit_from=1)
        >>> [(board.title, board) for board in boards]
        [('Corners', <Board 10/01>)]
    """
    sizing, data, source = Sizing.of(puzzle), _bytes_of(path), str(path)
    if is_picture(data):
        from flipkit.formats.pictures.reading import read_picture

        refuse_unused(IS_PICTURE, Place(source), board_key=board_key, lit_from=lit_from)
        return iter([read_picture(puzzle, io.BytesIO(data), Place(source), colours, box).board])
    refuse_unused(IS_TEXT, Place(source), colours=colours, box=box)
    text = decoded(data, source)
    return iter(Pack(boards_in_text(text, Place(source, 1), sizing, board_key, lit_from, may_change_puzzle=False)))


def parse_boards(
    puzzle: Puzzle, text: str, *, board_key: str | None = None, lit_from: int | None = None
) -> Iterator[Board]:
    """Read the boards in a string of board text or JSON levels.

    Args:
        puzzle: The puzzle that the boards are for.
        text: The boards. All of them are checked before this returns.
        board_key: For JSON levels, the key that holds each level's board. By default it is worked out.
        lit_from: For JSON levels that list the positions of the lit lights, the number of the first light: 0 or 1.

    Returns:
        An iterator over the boards in order, each with its title if it has one.

    Raises:
        PuzzleError: If the text holds no board, any board in it does not fit the puzzle, or a level changes the puzzle
            or its goal. `read_levels` reads such a level from a file.

    Example:
        >>> list(flipkit.parse_boards(flipkit.Puzzle.from_grid(2), "10/01\\n11/00"))
        [<Board 10/01>, <Board 11/00>]
    """
    if not isinstance(text, str):
        raise PuzzleError(f"parse_boards takes a string of board text, not {quote(text)}")
    sizing = Sizing.of(puzzle)
    return iter(Pack(boards_in_text(text, Place("the text", 1), sizing, board_key, lit_from, may_change_puzzle=False)))


def read_levels(
    puzzle: Puzzle, path: str | os.PathLike[str], *, board_key: str | None = None, lit_from: int | None = None
) -> Iterator[Puzzle]:
    """Read a file of JSON levels, each of which may have its own `goal` and `puzzle`, or a file of board text.

    Args:
        puzzle: The puzzle that the levels change.
        path: The file. All of it is checked before this returns.
        board_key: The key that holds each level's board. By default it is worked out.
        lit_from: For levels that list the positions of the lit lights, the number of the first light: 0 or 1.

    Returns:
        An iterator with a puzzle for each level, in order. Its `start` is the level's board, with the level's title.

    Raises:
        PuzzleError: If the file cannot be read, or any level in it is invalid.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("levels.json").write_text('[{"start": "00/00", "goal": "11/10", "puzzle": {"grid": 2}}]')
        >>> [flipkit.solve(level).presses for level in flipkit.read_levels(flipkit.load("lights-out"), "levels.json")]
        [((1, 1),)]
    """
    sizing, text = Sizing.of(puzzle), decoded(_bytes_of(path), str(path))
    pack = Pack(boards_in_text(text, Place(str(path), 1), sizing, board_key, lit_from))
    return (own.replace(start=board) for own, board in zip(pack.puzzles(), pack, strict=True))


def _bytes_of(path: object) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise PuzzleError(f"give the path of a file, not {quote(path)}; for text, use parse_boards")
    with opened(path) as file:
        return contents(file, str(path))


def boards_in_text(
    text: str, place: Place, sizing: Sizing, key: object, lit_from: object, may_change_puzzle: bool = True
) -> Iterator[tuple[Puzzle, Titled]]:
    """Read JSON levels or board text, whichever the text holds. `Levels` explains the last three arguments."""
    if not isinstance(key, str | None):
        raise PuzzleError(f"a board's key is a string, not {quote(key)}")
    first = None if lit_from is None else whole_number(lit_from, "the number of the first light", 0, 1)
    if holds_objects(text):
        from flipkit.formats.levels import Levels

        return Levels(sizing, key, first, may_change_puzzle).read(text, place)
    refuse_unused(IS_BOARD_TEXT, place, board_key=key, lit_from=first)
    return sizing.boards(sizing.split(text, place), place)


def refuse_unused(why: str, place: Place, **options: object) -> None:
    """Refuse any of these options that was given, by the name of its flag."""
    for name, value in options.items():
        if value is not None:
            raise PuzzleError(f"--{name.replace('_', '-')} {why}; drop it", place)
