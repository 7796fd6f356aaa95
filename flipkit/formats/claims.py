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
    """The presses that an answer gives, and what it says of them."""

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
                is_plain = _opens_with_one_word(lines) and not_grid.line <= not_plain.line
                raise (not_plain if is_plain else not_grid) from None
    except Fault as fault:
        raise fault.error(place) from None


def _opens_with_one_word(lines: list[tuple[int, str]]) -> bool:
    """Whether the first line that is not a status is one word, as the plain format's number of presses is."""
    for _, line in lines:
        if line.lower() not in (*WORDS, "unproved") and not MISSED.match(line):
            return len(line.split()) == 1
    return False


def _in_turn(puzzles: Sequence[Puzzle]) -> Iterator[Puzzle]:
    return chain(puzzles, repeat(puzzles[-1]))


def _from_lines(puzzles: Sequence[Puzzle], lines: Lines, grid: bool) -> Iterator[Claim]:
    """The answers in the plain format, or with `grid` in the grid format."""
    moves_for, rows_for = cache(_moves_by_name), cache(count_rows)
    in_turn = _in_turn(puzzles)
    puzzle = next(in_turn)
    missed = None  # what a line `missed N` has said of the answer that is being read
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
            presses = list(islice(lines, int(line)))
            known = moves_for(puzzle)
            if len(presses) < int(line):
                raise Fault(number, f"the answer promises {plural(int(line), 'press')}, but {len(presses)} follow")
            moves = (known[name] if name in known else _move(puzzle, name, press_line) for press_line, name in presses)
            yield Presses([(move, 1) for move in moves], missed=missed)
        puzzle = next(in_turn)
        missed = None
    if missed is not None:
        raise Fault(number, "no presses follow this line")


def _moves_by_name(puzzle: Puzzle) -> dict[str, int]:
    """Each move by its name in the plain format. Where two names clash, the forward move wins."""
    names, problem = plain_names(puzzle), problem_of(puzzle)
    backward = (~switch for switch, is_reversible in enumerate(problem.reversible.tolist()) if is_reversible)
    return {names[move]: move for move in (*backward, *range(problem.switches))}


def _grid(puzzle: Puzzle, laid_out: CountRows, first: tuple[int, str], rest: Lines) -> list[tuple[int, int]]:
    """Read one grid of counts, from its first line and as many of the rest as it needs, as runs of moves."""
    masks, order = laid_out
    rows = [first, *islice(rest, len(masks) - 1)]
    counts: list[int] = []
    for (number, line), mask in zip(rows, masks, strict=False):
        cells = re.findall(r"[^\s,;]+", line)
        if len(cells) == 1 and sum(mask) > 1 and len(puzzle.symbols) <= 10:  # digits with nothing between them
            cells = list(cells[0])
        # Holes may be marked, or left out.
        if len(cells) == len(mask) and all(is_cell or cell in "._0" for cell, is_cell in zip(cells, mask, strict=True)):
            cells = list(compress(cells, mask))
        if len(cells) != sum(mask) or not all(map(COUNT.fullmatch, cells)):
            wanted = f"the number of presses, 'impossible', or a row of {plural(sum(mask), 'press count')}"
            raise Fault(number, f"expected {wanted}, not {quote(line)}")
        counts += map(int, cells)
    if len(rows) < len(masks):
        raise Fault(first[0], f"this grid of counts has {plural(len(rows), 'row')}, but needs {len(masks)}")
    names = layout_of(puzzle).switch_names
    runs = []
    for switch, count in zip(order or range(len(counts)), counts, strict=True):
        if count > 0:
            runs.append((switch, count))
        elif count < 0:  # by name, so that a switch that is not reversible is refused
            runs.append((_move(puzzle, f"{names[switch]}'", first[0]), -count))
    return runs


def _from_json(puzzles: Sequence[Puzzle], text: str) -> Iterator[Claim]:
    decoder = json.JSONDecoder()
    object_start = re.compile(r"[^\s,\[\]]")  # brackets and commas are skipped, as the objects may stand in a list
    in_turn = _in_turn(puzzles)
    start = end = 0  # of the latest object in the text
    line = 1  # on which it starts
    number = 0
    while match := object_start.search(text, end):
        line += text.count("\n", start, match.start())
        start = match.start()
        try:
            answer, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise Fault(getattr(error, "lineno", line), "this is not valid JSON; write one object a line") from None
        number += 1
        puzzle = next(in_turn)
        fields = answer if isinstance(answer, dict) else {}
        if fields.get("board", number) not in (number, str(number)):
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
