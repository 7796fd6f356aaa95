"""The turns and reflections that keep a puzzle as it is.

Squares, hexagons and cubes can all be placed on whole-number points of space so that each of their turns and
reflections only swaps the axes and changes their signs. So there are 48 to try, whatever the layout.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from flipkit.model.avoided import Avoided
from flipkit.model.conditions import Conditions
from flipkit.model.features import FUNCTIONS, PLAYABLE, require_handled
from flipkit.model.layout import Array, Edges
from flipkit.model.problem import Problem
from flipkit.model.requirements.formula import shape_of

MOST_EDGES_TO_MATCH = 2**18  # beyond this, switches are not matched one by one, and a symmetry may be missed


class Symmetry(NamedTuple):
    """Where each light and each switch goes."""

    lights: Array
    switches: Array


def symmetries(problem: Problem) -> list[Symmetry]:
    """The symmetries that keep the states, the goal, what each press does and every rule, the identity included."""
    require_handled(problem.features, PLAYABLE, "tell this puzzle's symmetries")
    if problem.points is None or problem.features & FUNCTIONS:  # what a function does cannot be seen
        return [Symmetry(np.arange(problem.lights), np.arange(problem.switches))]
    found = []
    for lights in _turns(problem.points):
        keeps_lights = all(np.array_equal(values[lights], values) for values in (problem.states, problem.goal))
        if not keeps_lights or not _keeps_avoided(problem.avoided, lights):
            continue
        if (switches := _matching_switches(problem, lights)) is not None:
            found.append(Symmetry(lights, switches))
    return found


def _turns(points: Array) -> Iterator[Array]:
    """Each different permutation of the points that a turn or a reflection gives.

    A point is encoded as one integer, with its coordinates as signed digits in a large enough base. To swap and negate
    the axes is then only to swap and negate the digits' place values.
    """
    centred = 2 * points - points.min(axis=0) - points.max(axis=0)
    base = 2 * int(abs(centred).max()) + 1
    place_values = base ** np.arange(3, dtype=np.int64)
    is_flat = ~centred.any(axis=0)  # what becomes of a flat axis makes no difference, so it is tried only once
    turned_place_values = {
        tuple(0 if is_flat[axis] else signs[axis] * place_values[targets[axis]] for axis in range(3))
        for targets, signs in product(permutations(range(3)), product((1, -1), repeat=3))
    }
    codes = centred @ place_values
    order = np.argsort(codes)
    seen = set()
    for weights in sorted(turned_place_values, reverse=True):
        turned_codes = centred @ weights
        # A code that no point has lands on some other point, and fails the comparison.
        turned = order[np.searchsorted(codes, turned_codes, sorter=order) % len(codes)]
        if np.array_equal(codes[turned], turned_codes) and turned.tobytes() not in seen:
            seen.add(turned.tobytes())
            yield turned


def _matching_switches(problem: Problem, lights: Array) -> Array | None:
    """Where each switch must go if the lights go to `lights`; None if some switch has no counterpart there."""
    if problem.switches == problem.lights and _moves_with_lights(problem, lights):
        return lights
    if problem.wiring.size > MOST_EDGES_TO_MATCH:
        return None
    quotas = problem.quotas

    def described(switch: int, moved: Array) -> tuple[object, ...]:
        """All that matters about a switch once its lights are moved, as a key. Locked switches are all alike."""
        if problem.locked[switch]:
            return ()
        its_lights, steps = problem.effect(switch)
        steps = steps if problem.stops else steps % problem.states[its_lights]
        effect = frozenset(pair for pair in zip(moved[its_lights].tolist(), steps.tolist(), strict=True) if pair[1])
        condition = frozenset(
            frozenset((moved[test.light], test.allows.tobytes()) for test in tests)
            for tests in problem.conditions.of(switch)
        )
        limits = sorted((quotas.least[q], quotas.most[q], len(quotas.group(q))) for q in quotas.of(switch))
        return effect, condition, tuple(limits), problem.costs[switch], problem.reversible[switch]

    alike = defaultdict(list)
    unmoved = np.arange(problem.lights)
    for switch in reversed(range(problem.switches)):
        alike[described(switch, unmoved)].append(switch)
    try:
        switches = np.array([alike[described(switch, lights)].pop() for switch in range(problem.switches)], np.int64)
    except IndexError:
        return None
    return switches if _keeps_quotas(problem, switches) and _keeps_requirements(problem, switches) else None


def _moves_with_lights(problem: Problem, moved: Array) -> bool:
    """Whether permuting the switches just like the lights keeps the puzzle. This usual case needs no Python loop."""
    switch, light, step = problem.wiring.listed
    lines = problem.wiring.lines
    return (
        all(np.array_equal(values[moved], values) for values in (problem.costs, problem.locked, problem.reversible))
        and _keeps_conditions(problem.conditions, moved)
        and _keeps_quotas(problem, moved)
        and _keeps_requirements(problem, moved)
        and all(map(np.array_equal, Edges.summed(moved[switch], moved[light], step), problem.wiring.listed))
        and {_partition(line) for line in lines} == {_partition(line[moved]) for line in lines}
    )


def _keeps_conditions(conditions: Conditions, moved: Array) -> bool:
    def tests(places: Array) -> Array:
        columns = places[conditions.switch], conditions.alternative, places[conditions.light], conditions.state_set
        return np.array(columns)[:, np.lexsort(columns)]

    return not conditions or np.array_equal(tests(moved), tests(np.arange(len(moved))))


def _keeps_avoided(avoided: Avoided, moved: Array) -> bool:
    return set(map(bytes, avoided.patterns[:, moved])) == set(map(bytes, avoided.patterns))


def _keeps_quotas(problem: Problem, moved: Array) -> bool:
    """Whether each quota's group goes to that of a quota with the same limits. Locked switches do not count."""
    quotas = problem.quotas

    def described(quota: int, places: Array) -> tuple[int, int, bytes]:
        group = quotas.group(quota)
        return quotas.least[quota], quotas.most[quota], np.sort(places[group[~problem.locked[group]]]).tobytes()

    unmoved = np.arange(problem.switches, dtype=moved.dtype)
    return {described(q, moved) for q in range(len(quotas))} == {described(q, unmoved) for q in range(len(quotas))}


def _keeps_requirements(problem: Problem, moved: Array) -> bool:
    """Whether each formula goes to one that is written alike. Others that only mean the same are not found."""
    formulas, unmoved = problem.requirements.formulas, np.arange(problem.switches)
    return {shape_of(each, moved) for each in formulas} == {shape_of(each, unmoved) for each in formulas}


def _partition(line: Array) -> bytes:
    """Which cells share a line, in a form that ignores how lines are numbered: the first cell of each cell's line."""
    _, firsts, which = np.unique(line, return_index=True, return_inverse=True)
    return firsts[which].tobytes()
