"""Which puzzle a board is for, where the board may give the size, and its level may change the rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from flipkit.formats.puzzle_file import blaming
from flipkit.model.board import Notation
from flipkit.model.declaration import Declaration, with_changes, with_layout
from flipkit.model.errors import Place, PuzzleError
from flipkit.model.layout import Layout
from flipkit.model.puzzle import Puzzle, declared, require_puzzle
from flipkit.model.settings import RULES_OF_PLAY
from flipkit.model.text import grammar
from flipkit.model.text.lines import Passage, Size, Titled, written_at
from flipkit.model.text.splitting import Splitter

# Until a board gives the size, a 1x1 puzzle gives the symbols. It must drop every setting that may depend on the size.
UNSIZED = dict.fromkeys(["start", "goal", "pieces", *(rule.name for rule in RULES_OF_PLAY)]) | {"size": 1}


@dataclass
class Sizing:
    """Makes the puzzle for each board, once for each size.

    `flags` are changes that win over the declaration. `size_from` is `auto` if the first board gives the size, and
    `each` if every board gives its own. `source` is what errors call the declaration.
    """

    declaration: Declaration
    flags: Mapping[str, Any]
    size_from: Literal["auto", "each", ""]
    source: str
    first_size: list[Size] = field(default_factory=list)  # once `auto` has it. The copies for levels share this list
    _puzzles: dict[Size | None, Puzzle] = field(default_factory=dict, init=False)
    _splitters: dict[Notation, Splitter] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, puzzle: Puzzle) -> Self:
        layout, settings = require_puzzle(puzzle).declaration
        if layout.kind == "grid" and isinstance(goal := settings.get("goal"), tuple):
            width = len(layout.rows[0])  # in rows, a goal cannot slip into a level's grid of another shape
            settings["goal"] = [goal[first : first + width] for first in range(0, len(goal), width)]
        self = cls((layout, settings), {}, "", "")
        self._puzzles[None] = puzzle
        return self

    def for_level(self, layout: Layout | None, settings: Mapping[str, Any]) -> Self:
        """The same, with a level's own settings and perhaps its own layout. The flags still win."""
        declaration, size_from = self.declaration, self.size_from
        if layout is not None:
            declaration = with_layout(declaration, layout)
            size_from = "each" if size_from and layout.kind == "grid" else ""
        with blaming("puzzle"):
            declaration = with_changes(declaration[0], dict(declaration[1]), {**settings, "start": None})
        return replace(self, declaration=declaration, size_from=size_from, source="puzzle")

    @property
    def is_open(self) -> bool:
        """Whether the next board gives the size."""
        return self.size_from == "each" or (self.size_from == "auto" and not self.first_size)

    def puzzle(self, size: Size | None = None) -> Puzzle:
        """The puzzle for a board of this size, if the size is open. Without a size, one that has the right symbols."""
        if not self.is_open:
            size = self.first_size[0] if self.size_from else None
        elif size and self.size_from == "auto":
            self.first_size.append(size)
        if size not in self._puzzles:
            self._puzzles[size] = self._built(size)
        return self._puzzles[size]

    def _built(self, size: Size | None) -> Puzzle:
        if self.size_from and self.declaration[0].kind != "grid":
            raise PuzzleError("only a grid can take its size from a board; give a number", Place("--size"))
        sized = {"size": size} if size else UNSIZED if self.size_from else {}
        try:
            with blaming(self.source):
                return declared(self.declaration, {**self.flags, **sized})
        except PuzzleError as error:
            if size is None:
                raise
            cause = f"{error.cause}. The size {size[0]}x{size[1]} is that of a board"
            raise PuzzleError(cause, Place(error.source or "", error.line)) from None

    def split(self, given: str | list[Any], place: Place) -> Passage:
        notation = self.puzzle().notation
        if notation not in self._splitters:  # one serves many levels, which have the same rows again and again
            self._splitters[notation] = Splitter(notation.symbols, ()) if self.is_open else notation.splitter()
        with written_at(place):
            return notation.split(given, place, self._splitters[notation])

    def boards(self, text: Passage, place: Place) -> Iterator[tuple[Puzzle, Titled]]:
        """The boards of a text that `split` gave, each with its puzzle."""
        puzzle = self.puzzle()

        def resized(size: Size) -> Notation:
            nonlocal puzzle
            puzzle = self.puzzle(size)
            return puzzle.notation

        each = self.size_from == "each"
        with written_at(place):
            for board in grammar.read(text, puzzle.notation, resized=resized if self.is_open else None, each=each):
                yield puzzle, board
