"""Boards and results as styled text. Brackets and stars carry the meaning; colour only repeats it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from flipkit.model.errors import plural, printable
from flipkit.model.puzzle import Puzzle, layout_of, notation_of, zero_is_lit
from flipkit.model.result import PROVED, Result, evidence_of
from flipkit.model.values import Label
from flipkit.views.words import backward_notes, explain, light_marks, repeated, steps

COLOURS = "yellow", "cyan", "green", "magenta", "blue", "red"
LAMPS = "\N{MIDDLE DOT}", "\N{BLACK CIRCLE}"
VERDICTS = {"optimal": "green", "unsolvable": "red", "feasible": "yellow", "unknown": "yellow"}
MOST_LISTED = 200


def result_lines(result: Result, heading: str, width: int) -> Iterator[Text]:
    puzzle, evidence, marks = result.puzzle, evidence_of(result), light_marks(result)
    if heading:
        yield Text(printable(heading), "bold")
    drawing = board_drawing(puzzle, result.board, width, () if puzzle.ordered else evidence.counts or (), marks)
    yield drawing or Text("(too large to draw here; try --format json, or flipkit draw)", "dim")
    yield Text(explain(result), VERDICTS[result.status])
    if presses := steps(result):
        yield _numbered(presses, width) if puzzle.ordered else _listed("Press", presses)
    yield from (Text(note, "dim") for note in backward_notes(result))
    names = layout_of(puzzle).light_names
    if evidence.missed:
        yield _listed("Missed (!)", [names[light] for light in evidence.missed])
    elif any(marks) and not drawing:
        yield _listed("Marked", [name + mark for name, mark in zip(names, marks, strict=True) if mark])
    if result.status == "unsolvable":
        yield Text("Add --closest to miss as few lights as possible.", "dim")


def _numbered(presses: list[str], width: int) -> Text:
    digits = len(str(len(presses)))
    cells = [Text.assemble((f"{at:>{digits}}. ", "dim"), printable(press)) for at, press in enumerate(presses, 1)]
    return Text.assemble(("Press in this order:\n", "bold"), _tabulated(cells, min(width, 80)))


def board_drawing(
    puzzle: Puzzle, board: Sequence[int], width: int, counts: Sequence[int] = (), marks: Sequence[str] = ()
) -> Text | None:
    """The board with pressed cells in brackets and the lights' marks; None if it does not fit."""
    layout, symbols = layout_of(puzzle), notation_of(puzzle).symbols
    if len(board) > width**2:
        return None
    levels = (1, 0) if zero_is_lit(puzzle) else range(len(symbols.names))  # how bright each state is
    names = [LAMPS[level] for level in levels] if symbols.has_aliases else list(map(printable, symbols.names))
    pressed = {name: count for name, count in zip(layout.switch_names, counts, strict=False) if count}
    cells = []
    for name, state, mark in zip(layout.light_names, board, marks or [""] * len(board), strict=True):
        symbol = Text(names[state], COLOURS[(levels[state] - 1) % len(COLOURS)] if levels[state] else "")
        if count := pressed.get(name):
            cells.append(
                Text.assemble(
                    ("[", "bold"), symbol, (repeated("]" + "'" * (count < 0), abs(count)), "bold"), (mark, "bold red")
                )
            )
        else:
            cells.append(Text.assemble(" ", symbol, (mark, "bold red")))
    if layout.rows:
        return _placed(puzzle, cells, width)
    if len(cells) > MOST_LISTED:
        return None
    named = [
        Text.assemble((f"{printable(name)}:", "dim"), cell)
        for name, cell in zip(layout.light_names, cells, strict=True)
    ]
    return _tabulated(named, width)


def pattern_drawing(puzzle: Puzzle, pattern: Mapping[Label, int], width: int) -> Text:
    """Press counts on the board if the switches are its cells, and otherwise as a list."""
    layout = layout_of(puzzle)
    counts = [pattern.get(switch, 0) for switch in puzzle.switches]
    if layout.rows and layout.cells_are_switches and len(counts) <= width**2:
        cells = [Text(str(count), "bold yellow") if count else Text("\N{MIDDLE DOT}", "dim") for count in counts]
        if drawing := _placed(puzzle, cells, width):
            return drawing
    return _listed("Press", [repeated(*pair) for pair in zip(layout.switch_names, counts, strict=True) if pair[1]])


def _listed(what: str, names: list[str]) -> Text:
    more = f"  and {len(names) - MOST_LISTED:,} more (see --format json)" if len(names) > MOST_LISTED else ""
    return Text.assemble((f"{what}: ", "bold"), "  ".join(map(printable, names[:MOST_LISTED])), (more, "dim"))


def _placed(puzzle: Puzzle, cells: list[Text], width: int) -> Text | None:
    layout = layout_of(puzzle)
    centres = layout.centres()
    assert centres is not None
    step = max(cell_len(cell.plain) for cell in cells) + 1
    step += step % 2 if layout.kind == "hex" else 0
    columns, rows = (centres[:, 0] * step).round().astype(int), np.unique(centres[:, 1], return_inverse=True)[1]
    if layout.kind == "shape":
        rows = centres[:, 1].astype(int)
    elif layout.kind == "cube":
        side = len(layout.rows[0])
        columns, rows = columns + columns // (side * step) * 2, rows + rows // side
    if columns.max() + step + 2 > width:
        return None
    lines = [Text() for _ in range(rows.max() + 1)]
    for at in np.argsort(columns, kind="stable"):
        line = lines[rows[at]]
        line.append(" " * (2 + columns[at] - cell_len(line.plain))).append(cells[at])
    return Text("\n", no_wrap=True).join(lines)


def _tabulated(cells: list[Text], width: int) -> Text:
    step = max(cell_len(cell.plain) for cell in cells) + 3
    across = max(1, (width - 2) // step)
    for cell in cells:
        cell.pad_right(step - cell_len(cell.plain))
    return Text("\n").join(Text.assemble("  ", *cells[at : at + across]) for at in range(0, len(cells), across))


def histogram(counts: Mapping[int, int]) -> Text:
    """Boards by cost."""
    most, text = max(counts.values()), Text()
    cost_width, count_width = max(4, len(f"{max(counts):,}")), max(6, len(f"{most:,}"))
    text.append(f"  {'cost':>{cost_width}}  {'boards':>{count_width}}", "dim")
    for cost, count in sorted(counts.items()):
        text.append(f"\n  {cost:>{cost_width},}  {count:>{count_width},}  ")
        text.append("\N{FULL BLOCK}" * -(-30 * count // most), "cyan")
    return text


class Summary:
    """What a pack came to."""

    def __init__(self) -> None:
        self._costs: Counter[int] = Counter()
        self._counts: Counter[str] = Counter()
        self._which: dict[str, list[str]] = {"unsolvable": [], "out of reach": [], "unproved": []}

    def add(self, number: int, result: Result) -> None:
        kind: str = result.status if result.status in PROVED else "unproved"
        if kind == "optimal" and result.missed:
            kind = "out of reach"
        self._counts[kind] += 1
        if kind == "optimal":
            self._costs[result.cost or 0] += 1
        elif len(self._which[kind]) < MOST_LISTED:
            self._which[kind].append(f"{number} ({result.board.title})" if result.board.title else str(number))

    def lines(self) -> Iterator[Text]:
        tally = f"{self._counts['optimal']:,} solved, {self._counts['unsolvable']:,} unsolvable"
        rare = "".join(
            f", {self._counts[kind]:,} {kind}" for kind in ("out of reach", "unproved") if self._counts[kind]
        )
        yield Text(f"{plural(self._counts.total(), 'board')}: {tally}{rare}.", "bold")
        for kind, which in self._which.items():
            if which:
                more = f", and {rest:,} more" if (rest := self._counts[kind] - len(which)) else ""
                yield Text.assemble((f"{kind.capitalize()}: ", "red"), printable(", ".join(which)), more)
        if self._costs:
            yield histogram(self._costs)
