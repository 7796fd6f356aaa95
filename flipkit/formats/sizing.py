"""Which puzzle a board is for, where the boards may give a grid its size."""

from collections.abc import Callable

from flipkit.model.errors import Place, PuzzleError
from flipkit.model.puzzle import Puzzle, layout_of, notation_of
from flipkit.model.text.lines import Script, Titled
from flipkit.model.text.sizes import Size, first_size, settled


class Sizing:
    """Chooses the puzzle for each board of a text.

    Without `resized`, that is always `puzzle`. With it, the puzzle is `resized(size)` for the first board's size or,
    with `each`, for each board's own.
    """

    def __init__(self, puzzle: Puzzle, resized: Callable[[Size], Puzzle] | None = None, each: bool = False) -> None:
        self.puzzle = puzzle  # that of the latest board
        self.notation = notation_of(puzzle)
        self.each = each
        self._resized = resized
        self._by_size: dict[Size, Puzzle] = {}
        self.is_open = resized is not None  # whether the next board sets the size

    @property
    def is_grid(self) -> bool:
        """Whether rows and columns are the puzzle's size, as they are not for a hexagon or a graph."""
        return self.notation.layout.kind in ("grid", "shape")

    def begin_again(self) -> None:
        """Forget the first board's size, before the text is read in another way."""
        self.is_open = self._resized is not None

    def settled(self, script: Script) -> Script:
        """The script with one fixed way to split its rows, if the size is to come from them."""
        return settled(script, self.notation.symbols) if self._resized else script

    def puzzle_for(self, script: Script, place: Place) -> Puzzle:
        """The puzzle for a text that starts with a board."""
        if self.is_open:
            self._resize(first_size(script, self.notation.symbols, place), place)
        return self.puzzle

    def puzzle_of(self, size: Size, place: Place) -> Puzzle:
        """The puzzle for a board that states its size."""
        if self.is_open:
            self._resize(size, place)
        rows = layout_of(self.puzzle).rows
        if size != (len(rows), len(rows[0])):
            found = f"the size {size[0]}x{size[1]} is not the puzzle's, {len(rows)}x{len(rows[0])}"
            mend = "use --size each" if self.notation.layout.kind == "grid" else "mend it"
            raise PuzzleError(f"{found}; {mend}", place)
        return self.puzzle

    def one_board(self, script: Script, place: Place, size: Size | None = None) -> tuple[Puzzle, Titled]:
        """The puzzle and the only board of a script. `size` is the one that was stated for it, if any."""
        puzzle = self.puzzle_for(script, place) if size is None else self.puzzle_of(size, place)
        return puzzle, notation_of(puzzle).only_board(script, "the text", place)

    def _resize(self, size: Size, place: Place) -> None:
        assert self._resized
        if size not in self._by_size:
            try:
                self._by_size[size] = self._resized(size)
            except PuzzleError as error:
                whence = f"The size {size[0]}x{size[1]} is that of a board in {place.source}"
                raise PuzzleError(
                    f"{error.cause}. {whence}", error.source and Place(error.source, error.line)
                ) from None
        self.puzzle = self._by_size[size]
        self.is_open = self.each
