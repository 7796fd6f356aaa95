"""The rule `when`, which maps a switch to the condition under which it can be pressed, or to a list of them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.board import Notation
from flipkit.model.conditions import Conditions
from flipkit.model.errors import PuzzleError, joined, quote
from flipkit.model.functions import Function, function_name
from flipkit.model.layout import Array
from flipkit.model.play import Jam
from flipkit.model.problem import Problem, switch_of
from flipkit.model.rules import Lowered
from flipkit.model.values import items

if TYPE_CHECKING:
    from flipkit.model.puzzle import Puzzle

MOST_TESTS = 1_000_000  # lights named in all the conditions, counted for each place of a piece
MOST_SET_STATES = 2**27  # different lists of states, times the states of the largest light
EXAMPLE = "{a: 1, b: [0, 2]}"

Condition = dict[int, tuple[int, ...]]  # the states that each of some lights may be in


@dataclass(frozen=True)
class _AnyOf:
    """A switch's conditions, where some are functions, as one function of the board."""

    conditions: list[Condition | Function]

    def __call__(self, board: Array) -> bool:
        return any(
            each(board) if isinstance(each, Function) else all(board[light] in states for light, states in each.items())
            for each in self.conditions
        )


def when(problem: Problem, given: Any, notation: Notation) -> Lowered:
    """The plain value has a list of conditions for each name, and in those a list of states for each light's name."""
    if not isinstance(given, Mapping):
        raise PuzzleError(f"when must be a mapping from switch to condition, as in c: {EXAMPLE}", given)
    names = notation.layout.light_names
    plain = {}
    by_switch: dict[int, list[Condition | Function]] = {}
    tests = 0
    for name, switches, value in notation.layout.by_switch(given, "the condition"):
        conditions = _conditions(name, value, notation)
        tests += len(switches) * sum(1 if isinstance(each, Function) else len(each) for each in conditions)
        if tests > MOST_TESTS:
            raise PuzzleError(f"the conditions name too many lights in all: the limit is {MOST_TESTS:,}", value)
        by_switch |= dict.fromkeys(switches, conditions)
        plain[name] = [
            each.given if isinstance(each, Function) else {names[light]: list(states) for light, states in each.items()}
            for each in conditions
        ]
    functions = {switch: _AnyOf(listed) for switch, listed in by_switch.items() if any(map(callable, listed))}
    tabled: dict[int, Any] = {switch: listed for switch, listed in by_switch.items() if switch not in functions}
    table = problem.conditions & _table(tabled, int(problem.states.max()), given)
    return Lowered(replace(problem, conditions=replace(table, functions=tuple(functions.items()))), plain)


def as_text(plain: dict[str, list[dict[str, list[int]]]], notation: Notation) -> dict[str, Any]:
    """The value as a file has it, with states as symbols and no list of only one."""

    def alone(listed: list[Any]) -> Any:
        return listed[0] if len(listed) == 1 else listed

    def written(condition: dict[str, list[int]]) -> dict[str, Any]:
        return {light: alone(notation.symbols.write(states)) for light, states in condition.items()}

    return {name: alone(list(map(written, conditions))) for name, conditions in plain.items()}


def _conditions(switch: str, given: Any, notation: Notation) -> list[Condition | Function]:
    listed: list[Any] = [given] if isinstance(given, Mapping | str) or not isinstance(given, Iterable) else list(given)
    for condition in listed or [given]:
        if not (callable(condition) or (isinstance(condition, Mapping) and condition)):
            cause = f"the condition of {quote(switch)} must map lights to states, as in {EXAMPLE}"
            raise PuzzleError(f"{cause}, not {quote(condition)}; to forbid every press, lock it", condition)
    return [Function(each, notation.layout.lights) if callable(each) else _condition(each, notation) for each in listed]


def _condition(given: Mapping[Any, Any], notation: Notation) -> Condition:
    names = notation.layout.light_names
    condition: Condition = {}
    for label, value in given.items():
        if (light := names.find(label)) in condition:
            raise PuzzleError(f"light {quote(names[light])} stands twice in a condition; keep one", label)
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        cells = [value] if is_one else items(value, f"the states of {quote(names[light])}")
        if not cells:
            raise PuzzleError(f"a condition allows {quote(names[light])} no state; list one or more", value)
        condition[light] = tuple(sorted({notation.state_of(light, cell) for cell in cells}))
    return dict(sorted(condition.items()))


def _table(by_switch: dict[int, list[Condition]], states: int, given: object) -> Conditions:
    set_numbers: dict[tuple[int, ...], int] = {}
    tests = [
        (switch, alternative, light, set_numbers.setdefault(allowed, len(set_numbers)))
        for switch, conditions in sorted(by_switch.items())
        for alternative, condition in enumerate(conditions)
        for light, allowed in condition.items()
    ]
    if len(set_numbers) * states > MOST_SET_STATES:
        limit = f"with {states:,} states, the limit is {MOST_SET_STATES // states:,}"
        raise PuzzleError(f"the conditions have too many different lists of states: {limit}", given)
    state_sets = np.zeros((len(set_numbers), states), bool)
    for row, allowed in zip(state_sets, set_numbers, strict=True):
        row[list(allowed)] = True
    switch, alternative, light, state_set = np.array(tests, np.int64).reshape(-1, 4).T.copy()
    return Conditions(switch, alternative, light, state_set, state_sets)


def sentences(puzzle: "Puzzle", plain: dict[str, list[Any]]) -> Iterator[str]:
    def clause(condition: Any) -> str:
        if callable(condition):
            return f"{function_name(condition)} allows it"
        return " and ".join(f"{quote(light)} is {_any_of(puzzle, states)}" for light, states in condition.items())

    for switch, conditions in plain.items():
        yield f"{quote(switch)} can be pressed only while {'; or while '.join(map(clause, conditions))}."


def why_not(puzzle: "Puzzle", jam: Jam) -> str:
    """It speaks for `lit-only` too, whose conditions are joined with these."""
    if jam.culprit < 0:
        return "its condition under 'when' does not hold"
    switch, light = switch_of(jam.move), puzzle.layout.light_names[jam.culprit]
    needs_lit = jam.states == tuple(range(1, puzzle.problem.states[jam.culprit]))
    if puzzle.lit_only and needs_lit and light == puzzle.layout.switch_names[switch]:
        return "its light is off"
    others = ", and no other of its conditions holds" if len(puzzle.problem.conditions.of(switch)) > 1 else ""
    return f"its condition under 'when' needs {quote(light)} to be {_any_of(puzzle, jam.states)}{others}"


def _any_of(puzzle: "Puzzle", states: Iterable[int]) -> str:
    return joined((puzzle.symbols[state] for state in states), " or ")
