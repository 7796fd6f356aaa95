"""Results as text for programs and judges: plain, grid and json."""

import json
from functools import cached_property
from operator import mul

from flipkit.model.board import lay_out
from flipkit.model.errors import printable
from flipkit.model.puzzle import Puzzle, layout_of
from flipkit.model.result import Result, evidence_of

CountRows = tuple[list[bytes], list[int] | None]


def plain_names(puzzle: Puzzle) -> list[str]:
    """Each switch as the plain format writes it: a cell has spaces for its commas."""
    layout = layout_of(puzzle)
    cells = set(layout.light_names) if layout.kind == "switches" and layout.rows else ()
    if layout.rows and layout.kind != "switches":
        return [name.replace(",", " ") for name in layout.switch_names]
    return [name.replace(",", " ") if name in cells else printable(name) for name in layout.switch_names]


def count_rows(puzzle: Puzzle) -> CountRows:
    """The rows in which the grid format lays out the counts, and the switch at each cell if they are reordered."""
    layout = layout_of(puzzle)
    if layout.rows and layout.cells_are_switches:
        return list(layout.rows), None
    if layout.rows and sorted(layout.switch_names) == sorted(layout.light_names):
        return list(layout.rows), [layout.switch_names.find(name) for name in layout.light_names]
    return [b"\1" * len(layout.switches)], None


class Answers:
    """Writes the results of one puzzle. Names are prepared once, since a pack may hold a million boards."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle

    @cached_property
    def _lines(self) -> list[str]:
        return [f"{name}\n" for name in plain_names(self._puzzle)]

    @cached_property
    def _strings(self) -> list[str]:
        return [f"{name}, " for name in map(json.encoder.encode_basestring_ascii, layout_of(self._puzzle).switch_names)]

    @cached_property
    def _rows(self) -> CountRows:
        return count_rows(self._puzzle)

    def plain(self, result: Result) -> str:
        counts = evidence_of(result).counts or b""
        return _framed(result, f"{sum(counts)}\n{''.join(map(mul, self._lines, counts))}")

    def grid(self, result: Result) -> str:
        if (counts := evidence_of(result).counts) is None:
            return _framed(result, "")
        rows, order = self._rows
        cells = map(str, counts if order is None else map(counts.__getitem__, order))
        return _framed(result, lay_out(cells, rows, ".", " ") + "\n")

    def json(self, result: Result, number: int) -> str:
        return f"{{{heading(number, result.board.title)}, {self.fields(result)}}}\n"

    def fields(self, result: Result) -> str:
        """The inside of a result's JSON object."""
        evidence = evidence_of(result)
        if evidence.counts is None:
            found = '"cost": null, "bound": null, "presses": null'
        else:
            presses = "".join(map(mul, self._strings, evidence.counts))[:-2]
            found = f'"cost": {result.cost}, "bound": {result.bound}, "presses": [{presses}]'
        fields = f'"status": "{result.status}", {found}, "backend": "{result.backend}"'
        if evidence.weights is None:
            return fields
        weights = zip(layout_of(self._puzzle).light_names, evidence.weights, strict=True)
        return f'{fields}, "certificate": {json.dumps({name: weight for name, weight in weights if weight})}'


def heading(number: int, title: str | None) -> str:
    """The JSON fields that say which board a line is about."""
    return f'"board": {number}' if title is None else f'"board": {number}, "title": {json.dumps(title)}'


def _framed(result: Result, presses: str) -> str:
    if evidence_of(result).counts is None:
        return "impossible\n" if result.status == "unsolvable" else "unknown\n"
    return presses if result.status == "optimal" else f"unproved\n{presses}"
