"""Results as text for programs and judges: plain, grid and json."""

import json
from collections.abc import Mapping
from functools import cached_property

from flipkit.model.board import lay_out
from flipkit.model.errors import PuzzleError, printable
from flipkit.model.layout import Layout
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result

# The rows as in Layout.rows, and the switch at each cell, or None if the switches are in that order already.
CountRows = tuple[list[bytes], list[int] | None]


def plain_names(puzzle: Puzzle) -> list[str]:
    """Each move as the plain format writes it: a cell has spaces for its commas."""
    return puzzle.moves.both_ways(_plain_names(puzzle.layout))


def _plain_names(layout: Layout) -> list[str]:
    if layout.rows and layout.kind != "switches" and not layout.pieces:
        return [name.replace(",", " ") for name in layout.switch_names]
    cells = set(layout.light_names) if layout.rows else set()
    return [name.replace(",", " ") if name in cells else printable(name) for name in layout.switch_names]


def count_rows(puzzle: Puzzle) -> CountRows:
    """How the grid format lays out the counts: like the board if the switches are its cells, else in one row."""
    if puzzle.ordered:
        raise PuzzleError("the order of presses matters here, and a grid of counts has none; use plain or json")
    layout = puzzle.layout
    if layout.rows and layout.cells_are_switches:
        return list(layout.rows), None
    if layout.rows and sorted(layout.switch_names) == sorted(layout.light_names):
        return list(layout.rows), [layout.switch_names.find(name) for name in layout.light_names]
    return [b"\1" * len(layout.switches)], None


class Answers:
    """Writes the results of one puzzle. Names are prepared once, since a pack may hold a million boards."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._ordered_field = ', "ordered": true' if puzzle.ordered else ""

    @cached_property
    def _plain_lines(self) -> list[str]:
        return [f"{name}\n" for name in plain_names(self._puzzle)]

    @cached_property
    def _json_items(self) -> list[str]:
        return [f"{name}, " for name in map(json.encoder.encode_basestring_ascii, self._puzzle.moves.names)]

    @cached_property
    def _rows(self) -> CountRows:
        return count_rows(self._puzzle)

    def plain(self, result: Result) -> str:
        evidence = result.evidence
        return _framed(result, f"{evidence.presses}\n{evidence.written(self._plain_lines)}")

    def grid(self, result: Result) -> str:
        if (counts := result.evidence.counts) is None:
            return _framed(result, "")
        rows, order = self._rows
        cells = map(str, counts if order is None else map(counts.__getitem__, order))
        return _framed(result, lay_out(cells, rows, ".", " ") + "\n")

    def json(self, result: Result, number: int) -> str:
        return json_line(heading(number, result.board.title), self.fields(result))

    def fields(self, result: Result) -> str:
        """The inside of a result's JSON object."""
        evidence = result.evidence
        presses = "null" if evidence.counts is None else f"[{evidence.written(self._json_items).removesuffix(', ')}]"
        cost, bound = ("null" if number is None else number for number in (result.cost, result.bound))
        fields = f'"status": "{result.status}", "cost": {cost}, "bound": {bound}, "presses": {presses}'
        fields += f', "backend": "{result.backend}"{self._ordered_field}'
        names = self._puzzle.layout.light_names if evidence.missed or evidence.weights else ()
        if evidence.missed is not None:
            missed = json.dumps([names[light] for light in evidence.missed])
            fields += f', "missed": {missed}, "missed_bound": {evidence.missed_bound}'
        if evidence.weights is not None:
            weights = {name: weight for name, weight in zip(names, evidence.weights, strict=True) if weight}
            fields += f', "certificate": {json.dumps(weights)}'
        return fields


def heading(number: int, title: str | None) -> str:
    """The JSON fields that say which board a line is about."""
    return f'"board": {number}' if title is None else f'"board": {number}, "title": {json.dumps(title)}'


def _framed(result: Result, presses: str) -> str:
    """The text of the presses under any lines `unproved` and `missed N`, or one word if there is no solution."""
    if (evidence := result.evidence).counts is None:
        return "impossible\n" if result.status == "unsolvable" else "unknown\n"
    if evidence.missed:
        presses = f"missed {len(evidence.missed)}\n{presses}"
    return presses if result.status == "optimal" else f"unproved\n{presses}"


def json_members(values: Mapping[str, object]) -> str:
    """A JSON object without its braces, which is the form that `heading` and `Answers.fields` give."""
    return json.dumps(values)[1:-1]


def json_line(*members: str) -> str:
    return "{" + ", ".join(members) + "}\n"
