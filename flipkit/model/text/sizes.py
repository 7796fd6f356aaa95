"""For a grid that takes its size from the text: where each board ends, and the size of the first."""

from itertools import pairwise

from flipkit.model.errors import quote
from flipkit.model.text.lines import END_OF_LIST, Passage, Size

WRITE_CLEARLY = "give each board a title, or write it on one line with / between its rows, or give --size RxC"


def each_board(text: Passage) -> list[Passage]:
    """The boards, whatever their sizes. If every row stands alone, only titles can show where one ends."""
    if text.is_double_spaced() and len(text.rows()) > 1 and not any(line.title for line in text.lines):
        second = text.next_row((text.next_row() or 0) + 1) or 0
        raise text.fault(second, f"every row stands alone, so this may be one board or many; {WRITE_CLEARLY}")
    return [text[span] for span in text.blocks()] or [text]


def first_size(text: Passage, boards: int) -> Size:
    """The rows and columns of the first board. `boards` is how many the text says that it holds, or 1."""
    if (span := next(text.paragraphs(), None)) is None:
        raise text.fault(0, "there is no board here to take the size from")
    if len(text[span].rows()) == 1 and END_OF_LIST not in text.lines[span.stop : span.stop + 1]:
        span = next(text.paragraphs(at_blanks=False))
        if boards == 1:
            _refuse_uneven_spacing(text[span])
    board = text[span]
    _refuse_unclear_width(board)
    rows = board.rows()
    is_undivided = boards > 1 and text.next_row(span.stop) is None  # then only the count shows where a board ends
    return max(1, len(rows) // boards) if is_undivided else len(rows), text.width(rows[0])


def _refuse_uneven_spacing(board: Passage) -> None:
    """Where blank lines stand between all rows, a wider gap may part two boards."""
    rows = [at for at, line in enumerate(board.lines) if line.rows]
    gaps = {below - above: below for above, below in pairwise(rows)}
    if len(gaps) > 1 and min(gaps) > 1:
        raise board.fault(gaps[max(gaps)], f"the wider gap above this row may or may not end a board; {WRITE_CLEARLY}")


def _refuse_unclear_width(board: Passage) -> None:
    """Refuse rows that look as if they had a number of cells other than the one that was meant."""
    first = board.rows()[0]
    for at, line in enumerate(board.lines):
        for row in line.rows:
            if row.columns == first.columns and row.before != first.before and not board.empty_is_zero:
                raise board.fault(at, f"{quote(row.text)} does not line up with the first row; fill every cell")
            if set(row.text.strip(",; \t")) >= {",", ";"}:
                mend = "write whole numbers with one kind of separator, and / between rows"
                raise board.fault(at, f"{quote(row.text)} has both commas and semicolons; {mend}")
