"""The rules of play that take only a few lines to lower."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.board import Notation
from flipkit.model.conditions import Conditions
from flipkit.model.errors import PuzzleError, joined, plural, quote
from flipkit.model.labels import Label
from flipkit.model.layout import MOST_COST, Array, Layout
from flipkit.model.play import Jam
from flipkit.model.problem import Problem
from flipkit.model.rules import Lowered
from flipkit.model.values import items, one_of, truth, unfloated, whole_number

if TYPE_CHECKING:
    from flipkit.model.puzzle import Puzzle

TIE_BREAKS = "presses", "counts", "any"


def ends(problem: Problem, given: Any, notation: Notation) -> Lowered:
    stops = one_of(given, "value for 'ends'", ["wrap", "stop"]) == "stop"
    return Lowered(replace(problem, stops=stops), "stop" if stops else None)


def reversible(problem: Problem, given: Any, notation: Notation) -> Lowered:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        is_all = truth(given, "reversible", "a list of switches, as in [a, b]")
        return Lowered(replace(problem, reversible=problem.reversible | is_all), is_all)
    chosen, names = _chosen(notation.layout, given)
    return Lowered(replace(problem, reversible=problem.reversible | chosen), names)


def locked(problem: Problem, given: Any, notation: Notation) -> Lowered:
    chosen, names = _chosen(notation.layout, items(given, "locked"))
    return Lowered(replace(problem, locked=problem.locked | chosen), names)


def lit_only(problem: Problem, given: Any, notation: Notation) -> Lowered:
    if not truth(given, "lit-only"):
        return Lowered(problem, False)
    if notation.layout.pieces:
        raise PuzzleError("a piece has no light of its own, so 'lit-only' cannot go with 'pieces'; use 'when'", given)
    own_lights = _own_lights(notation.layout)
    strays = np.flatnonzero((own_lights < 0) & ~problem.locked)
    if len(strays):
        name = quote(notation.layout.switch_names[strays[0]])
        raise PuzzleError(f"with lit-only, switch {name} needs a light of its own name; add one, or lock it", given)
    switches = np.flatnonzero(own_lights >= 0)
    is_lit = np.arange(problem.states.max()) > 0
    conditions = Conditions.one_light_each(switches, own_lights[switches], is_lit)
    return Lowered(replace(problem, conditions=problem.conditions & conditions), True)


def closest(problem: Problem, given: Any, notation: Notation) -> Lowered:
    is_on = truth(given, "closest")
    return Lowered(replace(problem, closest=is_on), is_on)


def costs(problem: Problem, given: Any, notation: Notation) -> Lowered:
    """Switches that are not named keep the costs that they have."""
    if not isinstance(given, Mapping):
        given = _costs_by_name(given, notation.layout)
    all_costs = problem.costs.copy()
    named: dict[str, int] = {}
    for name, switches, cost in notation.layout.by_switch(given, "the cost"):
        named[name] = whole_number(
            cost if isinstance(cost, str) else unfloated(cost), f"the cost of {quote(name)}", 1, MOST_COST
        )
        all_costs[switches.start : switches.stop] = named[name]
    return Lowered(replace(problem, costs=all_costs), named)


def _costs_by_name(given: Any, layout: Layout) -> dict[str, Any]:
    if isinstance(given, str | Set) or not isinstance(given, Iterable):
        forms = "a mapping, as in {a: 2}, or a list in switch order"
        raise PuzzleError(f"costs must be {forms}, not {quote(given)}", given)
    listed = items(given, "costs")
    if len(listed) != len(layout.switches):
        found = f"{plural(len(listed), 'cost')} for {plural(len(layout.switches), 'switch')}"
        raise PuzzleError(f"{found}; give one for each switch, or a mapping from some switches to their costs", given)
    return dict(zip(layout.switch_names, listed, strict=True))


def tie_break(problem: Problem, given: Any, notation: Notation) -> Lowered:
    """It must come after every rule that can make a puzzle ordered."""
    rule = one_of(given, "tie-break", TIE_BREAKS)
    if rule == "counts" and problem.ordered:
        raise PuzzleError("the order of presses matters here, and counts have no order; remove 'tie-break'", given)
    return Lowered(replace(problem, tie_break=rule), None if rule == "presses" else rule)


def _chosen(layout: Layout, labels: Iterable[Label]) -> tuple[Array, list[str]]:
    """A mask of the switches that these names stand for, and the names in switch order."""
    named = layout.named(labels)
    chosen = np.zeros(len(layout.switches), bool)
    for switches in named.values():
        chosen[switches.start : switches.stop] = True
    return chosen, list(named)


def _own_lights(layout: Layout) -> Array:
    """For each switch, the light of the same name, or -1."""
    if layout.cells_are_switches:
        return np.arange(len(layout.switches))
    lights = {name: position for position, name in enumerate(layout.light_names)}
    return np.array([lights.get(name, -1) for name in layout.switch_names], np.int64)


def why_past_the_end(puzzle: "Puzzle", jam: Jam) -> str:
    return f"it would take {quote(puzzle.layout.light_names[jam.culprit])} past its end"


def backward_sentences(puzzle: "Puzzle", plain: bool | list[str]) -> list[str]:
    goes_back = puzzle.problem.reversible
    which = (
        "Any switch" if goes_back.all() else f"Only {joined(compress(puzzle.layout.switch_names, goes_back), ' and ')}"
    )
    return [f"{which} can also be pressed backward, which undoes a press."]
