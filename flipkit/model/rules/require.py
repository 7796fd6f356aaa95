"""The rule `require`, a list of texts and functions that an answer's counts must meet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.board import Notation
from flipkit.model.errors import PuzzleError, place_of, plural, quote
from flipkit.model.functions import Function, UserFunction, function_name
from flipkit.model.layout import Layout
from flipkit.model.problem import Problem, moves_and_times
from flipkit.model.requirements.formula import Formula, names_in
from flipkit.model.requirements.table import Requirements
from flipkit.model.rules import Lowered
from flipkit.model.values import items

if TYPE_CHECKING:
    from flipkit.model.puzzle import Puzzle

MOST_REQUIREMENTS = 10_000
MOST_CHARACTERS = 100_000  # in one
MOST_SHOWN = 200  # characters of one, in a sentence
MOST_COUNT = 2**62  # far beyond what any back end takes, so that a count fits 64 bits
EXAMPLE = "[a <= b, a + c == 1]"


def require(problem: Problem, given: Any, notation: Notation) -> Lowered:
    """It must come after every rule that can make a puzzle ordered."""
    if isinstance(given, str | Mapping) or callable(given):
        raise PuzzleError(f"require must be a list, as in {EXAMPLE}, not {quote(given)}", given)
    if not (entries := items(given, "require")):
        return Lowered(problem, [])
    if len(entries) > MOST_REQUIREMENTS:
        raise PuzzleError(f"there are too many requirements: the limit is {MOST_REQUIREMENTS:,}", given)
    if problem.ordered:
        cause = "the order of presses matters here, and 'require' speaks only of their counts"
        raise PuzzleError(f"{cause}; say under 'when' on which boards a switch can be pressed, or use 'quotas'", given)
    texts = [_text(entry, given) for entry in entries if not callable(entry)]
    requirements = Requirements(
        formulas=tuple(_formula(text, notation.layout) for text in texts),
        functions=tuple(Function(entry, notation.layout.switches) for entry in entries if callable(entry)),
        most=min(problem.modulus - 1, MOST_COUNT),
        made=np.zeros(problem.switches, np.int64),
    )
    plain = [entry if callable(entry) else str(entry).strip() for entry in entries]
    return Lowered(replace(problem, requirements=requirements), plain)


def _text(entry: object, given: object) -> str:
    if not isinstance(entry, str) or not entry.strip():
        cause = f"a requirement must be a text such as a <= b, not {quote(entry)}"
        raise PuzzleError(f"{cause}; in a file, put double quotes round it", place_of(entry) or given)
    if len(entry) > MOST_CHARACTERS:
        raise PuzzleError(f"a requirement is too long: the limit is {MOST_CHARACTERS:,} characters; split it", entry)
    return entry


def _formula(text: str, layout: Layout) -> Formula:
    from flipkit.model.requirements.syntax import parse

    formula = parse(text, layout)
    if not any(names_in(formula)) and (numbers := set(re.findall("[0-9]+", text)).intersection(layout.switch_names)):
        cause = f"the requirement {quote(text)} names no switch, since {min(numbers)} is read as a number"
        raise PuzzleError(f"{cause}; write '{min(numbers)}' in quotes for the switch", text)
    return formula


def sentences(puzzle: "Puzzle", entries: list[str | UserFunction]) -> Iterator[str]:
    return (f"The numbers of presses must meet {_in_words(entry)}." for entry in entries)


def unmet(puzzle: "Puzzle", runs: list[tuple[int, int]]) -> str:
    problem, requirements = puzzle.problem, puzzle.problem.requirements
    if not requirements:
        return ""
    counts = problem.counts_of(*moves_and_times(runs))[None]
    if len(overused := requirements.named[requirements.too_many(counts)[0]]):
        limit = plural(requirements.most, "press")
        return f"a requirement names {puzzle.layout.switch_names[overused[0]]}, so it may have at most {limit}"
    if requirements.are_met(counts)[0]:
        return ""
    formulas, functions = iter(requirements.formulas), iter(requirements.functions)
    return next(
        f"the presses break {_in_words(entry)}"
        for entry in puzzle.require
        if not (next(functions)(counts[0]) if callable(entry) else len(requirements.meeting(counts, [next(formulas)])))
    )


def _in_words(entry: str | UserFunction) -> str:
    if callable(entry):
        return f"the requirement of {function_name(entry)}"
    line = " ".join(entry.splitlines())
    return f"the requirement {line if len(line) <= MOST_SHOWN else line[: MOST_SHOWN - 3] + '...'}"
