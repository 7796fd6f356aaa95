"""Boards and results as styled text. Brackets and stars carry the meaning; colour only repeats it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from flipkit.model.errors import printable
from flipkit.model.labels import Label
from flipkit.model.layout import HEXAGONAL
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result
from flipkit.views.miniatures import HOLE, Miniature, placed
from flipkit.views.words import backward_notes, constraints_of, light_marks, repeated, sentence, steps

COLOURS = "yellow", "cyan", "green", "magenta", "blue", "red"
DOT, SQUARE = "\N{MIDDLE DOT}", "\N{BLACK SQUARE}"
LAMPS = DOT, "\N{BLACK CIRCLE}"
STATUS_COLOURS = {"optimal": "green", "unsolvable": "red", "feasible": "yellow", "unknown": "yellow"}
MOST_LISTED = 200  # names in a list


def result_lines(result: Result, heading: str, width: int) -> Iterator[Text]:
    """The pretty form of a result: the board, a sentence, and the presses or the marked lights."""
    puzzle = result.puzzle
    evidence = result.evidence
    marks = light_marks(result)
    if heading:
        yield Text(printable(heading), "bold")
    counts = None if puzzle.ordered else evidence.counts  # brackets on the board cannot show an order
    drawing = board_drawing(puzzle, result.board, width, counts or (), marks)
    yield drawing or Text("(too large to draw here; try --format json, or flipkit draw)", "dim")
    if drawing:
        yield from _tile_lines(puzzle, width)
    yield Text(sentence(result), STATUS_COLOURS[result.status])
    if presses := steps(result):
        yield _numbered(presses, width) if puzzle.ordered else _listed("Press", presses)
    yield from _side_by_side(placed(result), width)
    yield from (Text(note, "dim") for note in backward_notes(result))
    names = puzzle.layout.light_names
    if evidence.missed:
        yield _listed("Missed (!)", [names[light] for light in evidence.missed])
    elif any(marks) and not drawing:
        yield _listed("Marked", [name + mark for name, mark in zip(names, marks, strict=True) if mark])
    problem = puzzle.problem
    if result.status == "unsolvable" and not puzzle.closest and np.array(result.board) not in problem.avoided:
        proviso = f", if any presses keep {constraints_of(puzzle)}" if problem.needs_presses else ""
        yield Text(f"Add --closest to miss as few lights as possible{proviso}.", "dim")


def _tile_lines(puzzle: Puzzle, width: int) -> Iterator[Text]:
    """Which tile is where, and what each does. It is empty for a puzzle without tiles."""
    layout = puzzle.layout
    cells = [Text(f" {printable(character)} ", "dim") for character in layout.tile_at]
    if cells and (drawing := placed_cells(puzzle, cells, width)):
        yield from (Text("Tiles:", "dim"), drawing)
        yield from (Text(printable(line), "dim") for line in layout.legend)


def _numbered(presses: list[str], width: int) -> Text:
    digits = len(str(len(presses)))
    cells = [Text.assemble((f"{step:>{digits}}. ", "dim"), printable(press)) for step, press in enumerate(presses, 1)]
    return Text.assemble(("Press in this order:\n", "bold"), _tabulated(cells, min(width, 80)))


def _side_by_side(miniatures: list[Miniature], width: int) -> Iterator[Text]:
    """Miniatures of one size under their captions, in as many columns as fit the width."""
    marks = {step: Text(str(step), "bold yellow") for step in range(2, 10)}
    marks |= {HOLE: Text(" "), 0: Text(DOT, "dim"), 1: Text(SQUARE, "bold yellow")}
    blocks = [
        [Text(printable(caption)), *(Text(" ").join(marks[step] for step in row) for row in cells.tolist())]
        for caption, cells in miniatures
    ]
    step = max((line.cell_len for block in blocks for line in block), default=width) + 2
    across = width // step
    if not across:
        return
    for first in range(0, len(blocks), across):
        yield Text()
        for lines in zip(*blocks[first : first + across], strict=True):
            yield Text.assemble("  ", *(line + " " * (step - line.cell_len) for line in lines[:-1]), lines[-1])


def board_drawing(
    puzzle: Puzzle, board: Sequence[int], width: int, counts: Sequence[int] = (), marks: Sequence[str] = ()
) -> Text | None:
    """The board with pressed cells in brackets and the lights' marks; None if it does not fit."""
    layout = puzzle.layout
    if len(board) > width**2:
        return None
    levels, names = _brightness(puzzle), state_names(puzzle)
    pressed = {name: count for name, count in zip(layout.switch_names, counts, strict=False) if count}
    cells = []
    for name, state, mark in zip(layout.light_names, board, marks or [""] * len(board), strict=True):
        colour = COLOURS[(levels[state] - 1) % len(COLOURS)] if levels[state] else ""
        symbol = Text(names[state], colour)
        if count := pressed.get(name):
            closing = repeated("]'" if count < 0 else "]", abs(count))
            cells.append(Text.assemble(("[", "bold"), symbol, (closing, "bold"), (mark, "bold red")))
        else:
            cells.append(Text.assemble(" ", symbol, (mark, "bold red")))
    if layout.rows:
        return placed_cells(puzzle, cells, width)
    if len(cells) > MOST_LISTED:
        return None
    named = [
        Text.assemble((f"{printable(name)}:", "dim"), cell)
        for name, cell in zip(layout.light_names, cells, strict=True)
    ]
    return _tabulated(named, width)


def state_names(puzzle: Puzzle) -> list[str]:
    """What is drawn for each state: its symbol, or a lamp where two states have no symbols of their own."""
    symbols = puzzle.notation.symbols
    return [LAMPS[level] for level in _brightness(puzzle)] if symbols.has_aliases else [*map(printable, symbols.names)]


def _brightness(puzzle: Puzzle) -> Sequence[int]:
    """How bright each state is."""
    return range(len(puzzle.symbols))[:: -1 if puzzle.zero_is_lit else 1]


def pattern_drawing(puzzle: Puzzle, pattern: Mapping[Label, int], width: int) -> Text:
    """Press counts on the board if the switches are its cells, and otherwise as a list."""
    layout = puzzle.layout
    counts = [pattern.get(switch, 0) for switch in puzzle.switches]
    if layout.rows and layout.cells_are_switches and len(counts) <= width**2:
        cells = [Text(str(count), "bold yellow") if count else Text(DOT, "dim") for count in counts]
        if drawing := placed_cells(puzzle, cells, width):
            return drawing
    presses = [repeated(name, count) for name, count in zip(layout.switch_names, counts, strict=True) if count]
    return _listed("Press", presses)


def _listed(what: str, names: list[str]) -> Text:
    more = f"  and {len(names) - MOST_LISTED:,} more (see --format json)" if len(names) > MOST_LISTED else ""
    return Text.assemble((f"{what}: ", "bold"), "  ".join(map(printable, names[:MOST_LISTED])), (more, "dim"))


def placed_cells(puzzle: Puzzle, cells: list[Text], width: int) -> Text | None:
    """Each light's cell at its place in the layout; None if that is wider than `width`."""
    layout = puzzle.layout
    centres = layout.centres()
    assert centres is not None
    step = max(cell_len(cell.plain) for cell in cells) + 1
    if layout.kind in HEXAGONAL:
        step += step % 2  # alternate rows are shifted by half a step, so it must be even
    columns = (centres[:, 0] * step).round().astype(int)
    rows = (centres[:, 1] / (3**0.5 / 2 if layout.kind in HEXAGONAL else 1)).round().astype(int)
    if layout.kind == "cube":  # its faces are two columns or one row apart
        side = len(layout.rows[0])
        columns = columns + columns // (side * step) * 2
        rows = rows + rows // side
    indent = 2
    if indent + columns.max() + step > width:
        return None
    lines = [Text() for _ in range(rows.max() + 1)]
    for light in np.argsort(columns, kind="stable"):
        line = lines[rows[light]]
        line.append(" " * (indent + columns[light] - cell_len(line.plain))).append(cells[light])
    return Text("\n", no_wrap=True).join(lines)


def _tabulated(cells: list[Text], width: int) -> Text:
    """The cells in as many equal columns as fit the width."""
    step = max(cell_len(cell.plain) for cell in cells) + 3
    across = max(1, (width - 2) // step)
    for cell in cells:
        cell.pad_right(step - cell_len(cell.plain))
    rows = (cells[start : start + across] for start in range(0, len(cells), across))
    return Text("\n").join(Text.assemble("  ", *row) for row in rows)
