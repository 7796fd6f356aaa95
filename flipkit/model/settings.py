"""The keys of a puzzle other than its layout, and the Problem that they make of it."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypedDict

import numpy as np

from flipkit.model.board import BoardLike, Notation
from flipkit.model.errors import PuzzleError, plural, quote
from flipkit.model.layout import Array, Layout, Rule
from flipkit.model.network import Listed
from flipkit.model.problem import Problem
from flipkit.model.values import Label, items, mapping, one_of, truth, whole_number
from flipkit.model.wiring import Wiring

MOST_STATES = 2**16
MOST_COST = 1000
TIE_BREAKS = "presses", "counts", "any"
ENDS = "wrap", "stop"


class Settings(TypedDict, total=False):
    """The keys of a puzzle file other than its layout. None stands for the default."""

    toggles: str | None
    stencil: str | Sequence[str] | None
    wrap: bool | str | None
    states: int | Sequence[int] | Mapping[Any, int] | None
    symbols: Sequence[str] | None
    start: BoardLike | None
    goal: BoardLike | None
    costs: Mapping[Any, int] | None
    locked: Iterable[Label] | None
    reversible: bool | Iterable[Label] | None
    ends: str | None
    lit_only: bool | None
    closest: bool | None
    tie_break: str | None
    name: str | None
    description: str | None


def rule_of(settings: Mapping[str, Any]) -> Rule:
    return Rule(*map(settings.get, Rule._fields))


def toggles_of(settings: Mapping[str, Any]) -> str:
    """The named rule in its plainest spelling."""
    return "".join(str(settings.get("toggles", "self+adjacent")).lower().split())


def states_of(layout: Layout, given: Any) -> Array:
    """Each light's number of states, from one number, a list in light order, or a mapping."""
    names = layout.light_names
    if isinstance(given, Mapping):
        named = {names.find(light): states for light, states in given.items()}
        if len(named) < len(given):
            raise PuzzleError("'states' names a light twice; keep one", given)
        if missing := [name for at, name in enumerate(names) if at not in named]:
            raise PuzzleError(f"light {quote(missing[0])} has no number of states; give one for every light", given)
        listed = [named[at] for at in range(len(names))]
    elif isinstance(given, str) and "," in given:
        listed = given.strip("[] ").split(",")
    elif isinstance(given, str) or not isinstance(given, Iterable):
        return np.full(len(names), whole_number(given, "states", 2, MOST_STATES))
    else:
        listed = list(given)
    if len(listed) != len(names):
        found = f"{plural(len(listed), 'number')} of states for {plural(len(names), 'light')}"
        raise PuzzleError(f"{found}; give one for each light, or one for all", given)
    try:
        return np.array([whole_number(states, "states", 2, MOST_STATES) for states in listed])
    except PuzzleError as error:
        raise (error if error.source else PuzzleError(error.cause, given)) from None


def problem_from(notation: Notation, settings: Mapping[str, Any]) -> Problem:
    layout, rule, goal = notation.layout, rule_of(settings), settings.get("goal", 0)
    uniform = _is_uniform(goal, notation.states)
    locked = _chosen(layout, items(settings.get("locked", ()), "locked"))
    lit_only, tie_break = settings.get("lit_only", False), settings.get("tie_break", "presses")
    problem = Problem(
        states=notation.states,
        wiring=Wiring(layout.edges(rule), layout.lines(rule)),
        points=layout.points(),
        goal=np.array(notation.read(0 if uniform else goal, "goal", goal=True)[0], np.int32),
        uniform=uniform,
        costs=_costs(layout, mapping(settings.get("costs", {}), "costs")),
        locked=locked,
        reversible=_reversible(layout, settings.get("reversible", False)),
        stops=one_of(settings.get("ends", "wrap"), "value for 'ends'", ENDS) == "stop",
        guards=_guards(layout, locked, lit_only) if truth(lit_only, "lit-only") else None,
        closest=truth(settings.get("closest", False), "closest"),
        tie_break=one_of(tie_break, "tie-break", TIE_BREAKS),
    )
    if problem.tie_break == "counts" and problem.ordered:
        raise PuzzleError("the order of presses matters here, and counts have no order; remove 'tie-break'", tie_break)
    return problem


def _is_uniform(goal: object, states: Array) -> bool:
    if not isinstance(goal, str) or not get_close_matches(goal.strip()[:20].lower(), ["uniform"], cutoff=0.8):
        return False
    if goal.strip().lower() != "uniform":
        raise PuzzleError(f"unknown goal {quote(goal)}; did you mean 'uniform'?", goal)
    if states.min() < states.max():
        raise PuzzleError("a uniform goal needs every light to have the same states; give the goal as a board", goal)
    return True


def _chosen(layout: Layout, switches: Iterable[Label]) -> Array:
    chosen = np.zeros(len(layout.switches), bool)
    chosen[[layout.switch_names.find(switch) for switch in switches]] = True
    return chosen


def _reversible(layout: Layout, given: Any) -> Array:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return np.full(len(layout.switches), truth(given, "reversible", "a list of switches, as in [a, b]"))
    return _chosen(layout, given)


def _guards(layout: Layout, locked: Array, about: object) -> Array:
    if layout.cells_are_switches:
        return np.arange(len(locked))
    lights = {name: at for at, name in enumerate(layout.light_names)}
    guards = np.array([lights.get(name, -1) for name in layout.switch_names], np.int64)
    if len(strays := np.flatnonzero((guards < 0) & ~locked)):
        name = quote(layout.switch_names[strays[0]])
        raise PuzzleError(f"with lit-only, switch {name} needs a light of its own name; add one, or lock it", about)
    return guards


def _costs(layout: Layout, given: Mapping[Any, Any]) -> Array:
    """The given costs, and the nodes' own where none is given."""
    find = layout.switch_names.find
    named: dict[int, Any] = {}
    for switch, cost in given.items():
        if (at := find(switch)) in named:
            raise PuzzleError(f"the cost of {quote(layout.switch_names[at])} is given twice; keep one", switch)
        named[at] = cost
    own = {find(node): cost for node, cost in layout.node_costs.items()} if isinstance(layout, Listed) else {}
    costs = np.ones(len(layout.switches), np.int64)
    for at, cost in (own | named).items():
        costs[at] = whole_number(cost, f"the cost of {quote(layout.switch_names[at])}", 1, MOST_COST)
    return costs
