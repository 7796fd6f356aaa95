"""Somebody else's answers, in the plain, grid or json format."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, compress, islice, repeat
from typing import Literal, NamedTuple

from flipkit.formats.answers import CountRows, count_rows, plain_names
from flipkit.formats.pasted import unfenced
from flipkit.model.errors import Place, PuzzleError, plural, quote
from flipkit.model.puzzle import Puzzle, layout_of, moves_of, problem_of
from flipkit.model.text.lines import Fault
from flipkit.model.values import items


class Presses(NamedTuple):
    runs: list[tuple[int, int]]  # each move in turn, and how often it is made
    cost: object = None  # as the answer states it, if it does
    missed: int | list[int] | None = None  # likewise: how many lights, or which


# Presses, or the claim that there is no solution, or no claim.
Claim = Presses | Literal["impossible", "unknown"]
Lines = Iterator[tuple[int, str]]

NUMBER = re.compile("[0-9]{1,9}")
COUNT = re.compile("-?[0-9]{1,15}")
MISSED = re.compile(r"missed\s+([0-9]{1,9})", re.IGNORECASE)
WORDS: dict[str, Claim] = {"impossible": "impossible", "unsolvable": "impossible", "unknown": "unknown"}


def read_claims(puzzles: Sequence[Puzzle], text: str, place: Place) -> list[Claim]:
    """The answers, each read for its own puzzle. The last puzzle serves for all that are left."""
    text = unfenced(text)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    try:
        if re.match(r"\s*(\[\s*)?{", text):
            return list(_from_json(puzzles, text))
        try:
            return list(_from_lines(puzzles, iter(lines), grid=False))
        except Fault as not_plain:
            if any(puzzle.ordered for puzzle in puzzles):
                raise
            try:
                return list(_from_lines(puzzles, iter(lines), grid=True))
            except Fault as not_grid:
                first = next(
                    (line for _, line in lines if line.lower() not in (*WORDS, "unproved") and not MISSED.match(line)),
                    "",
                )
                raise (not_plain if len(first.split()) == 1 and not_grid.line <= not_plain.line else not_grid) from None
    except Fault as fault:
        raise fault.error(place) from None


def _in_turn(puzzles: Sequence[Puzzle]) -> Iterator[Puzzle]:
    return chain(puzzles, repeat(puzzles[-1]))


def _from_lines(puzzles: Sequence[Puzzle], lines: Lines, grid: bool) -> Iterator[Claim]:
    written_for, rows_for, in_turn = cache(_written), cache(count_rows), _in_turn(puzzles)
    puzzle, missed = next(in_turn), None
    for number, line in lines:
        if missed is None and (stated := MISSED.fullmatch(line)):
            missed = int(stated[1])
            continue
        if line.lower() in WORDS:
            yield WORDS[line.lower()]
        elif line.lower() == "unproved":
            continue
        elif grid:
            yield Presses(_grid(puzzle, rows_for(puzzle), (number, line), lines), missed=missed)
        elif not NUMBER.fullmatch(line) or line != str(int(line)):
            raise Fault(number, f"expected the number of presses or 'impossible', not {quote(line)}")
        else:
            presses, written = list(islice(lines, int(line))), written_for(puzzle)
            if len(presses) < int(line):
                raise Fault(number, f"the answer promises {plural(int(line), 'press')}, but {len(presses)} follow")
            moves = (written[name] if name in written else _move(puzzle, name, at) for at, name in presses)
            yield Presses([(move, 1) for move in moves], missed=missed)
        puzzle, missed = next(in_turn), None
    if missed is not None:
        raise Fault(number, "no presses follow this line")


def _written(puzzle: Puzzle) -> dict[str, int]:
    names, problem = plain_names(puzzle), problem_of(puzzle)
    backward = (~switch for switch, is_reversible in enumerate(problem.reversible.tolist()) if is_reversible)
    return {names[move]: move for move in (*backward, *range(problem.switches))}


def _grid(puzzle: Puzzle, laid_out: CountRows, first: tuple[int, str], rest: Lines) -> list[tuple[int, int]]:
    masks, order = laid_out
    rows = [first, *islice(rest, len(masks) - 1)]
    counts: list[int] = []
    for (number, line), mask in zip(rows, masks, strict=False):
        cells = re.findall(r"[^\s,;]+", line)
        cells = list(cells[0]) if len(cells) == 1 < sum(mask) and len(puzzle.symbols) <= 10 else cells
        if len(cells) == len(mask) and all(is_cell or cell in "._0" for cell, is_cell in zip(cells, mask, strict=True)):
            cells = list(compress(cells, mask))
        if len(cells) != sum(mask) or not all(map(COUNT.fullmatch, cells)):
            wanted = f"the number of presses, 'impossible', or a row of {plural(sum(mask), 'press count')}"
            raise Fault(number, f"expected {wanted}, not {quote(line)}")
        counts += map(int, cells)
    if len(rows) < len(masks):
        raise Fault(first[0], f"this grid of counts has {plural(len(rows), 'row')}, but needs {len(masks)}")
    pairs, names = zip(order or range(len(counts)), counts, strict=True), layout_of(puzzle).switch_names
    return [
        (s, count) if count > 0 else (_move(puzzle, f"{names[s]}'", first[0]), -count) for s, count in pairs if count
    ]


def _from_json(puzzles: Sequence[Puzzle], text: str) -> Iterator[Claim]:
    decoder, visible = json.JSONDecoder(), re.compile(r"[^\s,\[\]]")  # the objects may stand in a list
    end = counted = number = 0
    line, in_turn = 1, _in_turn(puzzles)
    while start := visible.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            answer, end = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise Fault(getattr(error, "lineno", line), "this is not valid JSON; write one object a line") from None
        puzzle, fields = next(in_turn), answer if isinstance(answer, dict) else {}
        if fields.get("board", number := number + 1) not in (number, str(number)):
            raise Fault(
                line, f"answer {number} is for board {quote(fields['board'])}; give one for each board, in order"
            )
        if isinstance(presses := fields.get("presses"), list):
            if fields.get("status") in ("unsolvable", "impossible"):
                raise Fault(line, 'this answer lists "presses" but says that there are none; keep one')
            names = (tuple(name) if isinstance(name, list) else name for name in presses)
            runs = [(_move(puzzle, name, line), 1) for name in names]
            yield Presses(runs, fields.get("cost"), _missed(puzzle, fields.get("missed"), line))
        elif (status := str(fields.get("status"))) in WORDS:
            yield WORDS[status]
        else:
            raise Fault(line, 'an answer needs a list of "presses", or the "status" "unsolvable"')


def _missed(puzzle: Puzzle, stated: object, line: int) -> int | list[int] | None:
    if stated is None or type(stated) is int:
        return stated
    try:
        return sorted(map(layout_of(puzzle).light_names.find, items(stated, '"missed"')))
    except PuzzleError as error:
        raise Fault(line, error.cause) from None


def _move(puzzle: Puzzle, name: object, line: int) -> int:
    try:
        return moves_of(puzzle).find(name)
    except PuzzleError as error:
        raise Fault(line, error.cause) from None
