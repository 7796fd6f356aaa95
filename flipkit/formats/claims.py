"""Somebody else's answers, in the plain, grid or json format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress, islice, repeat
from typing import Literal, NamedTuple

from flipkit.formats.answers import CountRows, count_rows, plain_names
from flipkit.formats.json_objects import documents
from flipkit.formats.kinds import holds_objects
from flipkit.formats.pasted import unfenced
from flipkit.model.errors import Place, PuzzleError, plural, quote
from flipkit.model.moves import Backward, GivenPresses
from flipkit.model.puzzle import Puzzle
from flipkit.model.text.lines import Fault, written_at
from flipkit.model.values import items, whole_number


class Presses(NamedTuple):
    """The presses that an answer gives, and what it says of them."""

    runs: list[tuple[int, int]]  # each move in turn, and how often it is made
    costs: Sequence[tuple[str, object]] = ()  # each key under which the answer states its cost, and that cost
    missed: int | list[int] | None = None  # how many lights, or which, if the answer says


# Presses, or the claim that there is no solution, or no claim.
Claim = Presses | Literal["impossible", "unknown"]
Lines = Iterator[tuple[int, str]]

MOST_COUNT = 10**15
NUMBER = re.compile("0|[1-9][0-9]{0,8}")
COUNT = re.compile("-?[0-9]{1,15}")
MISSED = re.compile(r"missed\s+([0-9]{1,9})", re.IGNORECASE)
WORDS: dict[str, Claim] = {"impossible": "impossible", "unsolvable": "impossible", "unknown": "unknown"}


def read_claims(puzzles: Sequence[Puzzle], text: str, place: Place) -> list[Claim]:
    """The answers, each read for its own puzzle. The last puzzle serves for all that are left."""
    text = unfenced(text)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    with written_at(place):
        if holds_objects(text):
            return list(_from_json(puzzles, text))
        return list(_from_lines(puzzles, iter(lines), _are_grids(puzzles, [line.lower() for _, line in lines])))


def _are_grids(puzzles: Sequence[Puzzle], lines: list[str]) -> bool:
    """Whether the answers are grids of counts. In the plain format, each starts with its number of presses.

    A row of counts with nothing between them, such as `110`, looks like such a number. The answers are then grids if
    all their lines are rows of that kind, and just as many as the boards need.
    """
    lines = [line for line in lines if line != "unproved" and not MISSED.fullmatch(line)]
    first = next((line for line in lines if line not in WORDS), "0")
    if any(puzzle.ordered for puzzle in puzzles):
        return False
    if not NUMBER.fullmatch(first):
        return True
    rest, rows_for = iter(lines), cache(count_rows)
    for puzzle in puzzles:
        if (line := next(rest, "")) not in WORDS:
            masks, _ = rows_for(puzzle)
            rows = [line, *islice(rest, len(masks) - 1)]
            if len(rows) < len(masks) or not all(map(_is_row_of_digits, rows, masks)):
                return False
    return next(rest, None) is None


def _is_row_of_digits(line: str, mask: bytes) -> bool:
    is_one_count = mask.count(1) == 1 and COUNT.fullmatch(line)
    return bool(is_one_count or (re.fullmatch("[0-9._]+", line) and len(line) in (len(mask), mask.count(1))))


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
        elif not NUMBER.fullmatch(line):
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
    names, problem = plain_names(puzzle), puzzle.problem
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
    names = puzzle.layout.switch_names
    runs = []
    for switch, count in zip(order or range(len(counts)), counts, strict=True):
        if count > 0:
            runs.append((switch, count))
        elif count < 0:  # by name, so that a switch that is not reversible is refused
            runs.append((_move(puzzle, f"{names[switch]}'", first[0]), -count))
    return runs


def _from_json(puzzles: Sequence[Puzzle], text: str) -> Iterator[Claim]:
    answers = (
        (getattr(answer, "line", line), answer)
        for line, document in documents(text)
        for answer in (document if isinstance(document, list) else [document])
    )
    for number, ((line, answer), puzzle) in enumerate(zip(answers, _in_turn(puzzles), strict=False), 1):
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
            costs = [(key, fields[key]) for key in ("cost", "par") if fields.get(key) is not None]
            yield Presses(runs, costs, _missed(puzzle, fields.get("missed"), line))
        elif (status := str(fields.get("status"))) in WORDS:
            yield WORDS[status]
        else:
            raise Fault(line, 'an answer needs a list of "presses", or the "status" "unsolvable"')


def _missed(puzzle: Puzzle, stated: object, line: int) -> int | list[int] | None:
    if stated is None or type(stated) is int:
        return stated
    try:
        return sorted(map(puzzle.layout.light_names.find, items(stated, '"missed"')))
    except PuzzleError as error:
        raise Fault(line, error.cause) from None


def _move(puzzle: Puzzle, name: object, line: int) -> int:
    try:
        return puzzle.moves.find(name)
    except PuzzleError as error:
        raise Fault(line, error.cause) from None


def claim_of(puzzle: Puzzle, given: GivenPresses | None) -> Claim:
    """One answer as Python gives it. None claims that there is no solution."""
    if given is None:
        return "impossible"
    if isinstance(given, Mapping):
        if puzzle.ordered:
            raise PuzzleError("the order of presses matters here, and counts have no order; give a list of presses")
        counts = {label: whole_number(count, "a count", -MOST_COUNT, MOST_COUNT) for label, count in given.items()}
        find = puzzle.moves.find
        return Presses([(find(label if n >= 0 else Backward(label)), abs(n)) for label, n in counts.items()])
    if not isinstance(given, str):
        return Presses([(puzzle.moves.find(label), 1) for label in items(given, "presses")])
    claims = read_claims([puzzle], given, Place("the answer", 1))
    if len(claims) != 1:
        raise PuzzleError(f"the text holds {plural(len(claims), 'answer')}; give one")
    return claims[0]


def presses_of(puzzle: Puzzle, given: GivenPresses) -> Presses:
    """As `claim_of`, where the answer must have presses."""
    if not isinstance(claim := claim_of(puzzle, given), Presses):
        raise PuzzleError(f"{quote(given)} holds no presses; give a list of switches")
    return claim
