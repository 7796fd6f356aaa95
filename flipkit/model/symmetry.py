"""The turns and reflections that keep a puzzle as it is.

Squares, hexagons and cubes can all be placed on whole-number points of space so that each of their turns and
reflections only swaps the axes and changes their signs. So there are 48 to try, whatever the layout.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from flipkit.model.conditions import Conditions
from flipkit.model.features import BOARD_BY_BOARD, require_handled
from flipkit.model.layout import Array, Edges
from flipkit.model.problem import Problem


class Symmetry(NamedTuple):
    """Where each light and each switch goes."""

    lights: Array
    switches: Array


def symmetries(problem: Problem) -> list[Symmetry]:
    """Those that keep the states, goal, rule, costs and locks, the identity included."""
    require_handled(problem.features, BOARD_BY_BOARD, "tell this puzzle's symmetries")
    if problem.points is None:
        return [Symmetry(np.arange(problem.lights), np.arange(problem.switches))]
    found = []
    for lights in _turns(problem.points):
        keeps_lights = all(np.array_equal(each[lights], each) for each in (problem.states, problem.goal))
        if keeps_lights and (switches := _switches(problem, lights)) is not None:
            found.append(Symmetry(lights, switches))
    return found


def _turns(points: Array) -> Iterator[Array]:
    """Each different way to lay the points on themselves."""
    centred = 2 * points - points.min(axis=0) - points.max(axis=0)
    places = (2 * int(abs(centred).max()) + 1) ** np.arange(3)
    axes = {tuple(signs[at] * places[axis] if centred[:, at].any() else 0 for at, axis in enumerate(order))
            for order, signs in product(permutations(range(3)), product((1, -1), repeat=3))}  # fmt: skip
    order = np.argsort(own := centred @ places)
    seen = set()
    for weights in sorted(axes, reverse=True):
        turned = order[np.searchsorted(own, moved := centred @ weights, sorter=order) % len(own)]
        if np.array_equal(own[turned], moved) and turned.tobytes() not in seen:
            seen.add(turned.tobytes())
            yield turned


def _switches(problem: Problem, lights: Array) -> Array | None:
    """For each switch, one that does to the moved lights just what it does to its own; None if some has none."""
    if problem.switches == problem.lights and _moves_with_lights(problem, lights):
        return lights
    if problem.wiring.size > 2**18:
        return None

    def described(switch: int, moved: Array) -> tuple[object, ...]:
        if problem.locked[switch]:
            return ()
        own, steps = problem.effect(switch)
        steps = steps if problem.stops else steps % problem.states[own]
        effect = frozenset(pair for pair in zip(moved[own].tolist(), steps.tolist(), strict=True) if pair[1])
        condition = frozenset(
            frozenset((moved[test.light], test.allows.tobytes()) for test in tests)
            for tests in problem.conditions.of(switch)
        )
        return effect, condition, problem.costs[switch], problem.reversible[switch]

    alike, unmoved = defaultdict(list), np.arange(problem.lights)
    for switch in reversed(range(problem.switches)):
        alike[described(switch, unmoved)].append(switch)
    try:
        return np.array([alike[described(switch, lights)].pop() for switch in range(problem.switches)], np.int64)
    except IndexError:
        return None


def _moves_with_lights(problem: Problem, moved: Array) -> bool:
    """The usual case, told without a look at each switch: they move just as the lights do."""
    (switch, light, step), lines = problem.wiring.listed, problem.wiring.lines
    return (
        all(np.array_equal(each[moved], each) for each in (problem.costs, problem.locked, problem.reversible))
        and _keeps_conditions(problem.conditions, moved)
        and all(map(np.array_equal, Edges.summed(moved[switch], moved[light], step), problem.wiring.listed))
        and {_partition(line) for line in lines} == {_partition(line[moved]) for line in lines}
    )


def _keeps_conditions(conditions: Conditions, moved: Array) -> bool:
    def tests(places: Array) -> Array:
        columns = places[conditions.switch], conditions.alternative, places[conditions.light], conditions.state_set
        return np.array(columns)[:, np.lexsort(columns)]

    return not conditions or np.array_equal(tests(moved), tests(np.arange(len(moved))))


def _partition(line: Array) -> bytes:
    """The first cell of each cell's line."""
    _, firsts, which = np.unique(line, return_index=True, return_inverse=True)
    return firsts[which].tobytes()
