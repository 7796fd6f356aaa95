"""Every way to an answer, as the settings that make the real portfolio take it on a small puzzle.

The clock is one that ticks each time it is read, so a solve goes the same way on any machine.
"""

import math
import random
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count, islice

import pytest
from hypothesis import strategies as st

from flipkit import Puzzle, Unattainable, generate
from flipkit.backends import catalogue
from flipkit.backends.algebra.search import part_search
from flipkit.backends.algebra.search.part_search import DESCENT, FOLD, INFORMATION_SETS, MEET, SYMMETRIC
from flipkit.backends.shared import tools, tuning
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast
from flipkit.jobs import solver
from flipkit.jobs.levels import by_sums
from flipkit.jobs.solve import board_of
from support.strategies import after

TICK = 1e-3  # seconds

NO_SHORT_CUTS = {"MOST_LISTED": 0, "MOST_TABULATED": 0, "SYMMETRIC_FROM": 1, "DESCENT_FROM": 0, "SUBTREES_A_TASK": 1}
NARROW_BEAM = NO_SHORT_CUTS | {"BEAM_ENTRIES": 1}  # it drops nodes, so the rest of fold has work to do
SHORT_EQUATIONS = {"SPARSE": math.inf, "LONGEST_EQUATION": 4, "SHORTEST_TURN": 1e9}
NO_TOOLS = {"HAS_NUMBA": False, "HAS_CP_SAT": False}


def ticking_clock():
    readings = count()
    return lambda: next(readings) * TICK


def expecting(seconds, method):
    return replace(method, guess=lambda *_: Forecast(seconds, weight=0))


def searching_by(*methods):
    return {"METHODS": methods}


ELIMINATING = (catalogue.ELIMINATION,)
BUCKETS_FIRST = expecting(0, catalogue.BUCKETS), expecting(1e9, catalogue.ELIMINATION)
COMPILED_A_STAR = {"PLAIN_A_STAR": math.inf, "STANDBY": 0, "SHORTEST_TURN": 1e9}
EVERY_SEARCH = searching_by(INFORMATION_SETS, MEET, FOLD, DESCENT, SYMMETRIC) | NARROW_BEAM
# For each route: a back end's name or some methods, and the constants to change.
SEARCHES = {
    "listing": (ELIMINATING, {"MOST_LISTED": math.inf}),
    "table": (ELIMINATING, {"MOST_LISTED": 0, "MOST_TABULATED": math.inf}),
    "sets": (ELIMINATING, searching_by(INFORMATION_SETS, SYMMETRIC) | NO_SHORT_CUTS),
    "meet": (ELIMINATING, searching_by(MEET) | NO_SHORT_CUTS),
    "fold": (ELIMINATING, searching_by(FOLD) | NARROW_BEAM),
    "kernel": (ELIMINATING, searching_by(FOLD) | NARROW_BEAM | {"TASK_WORK": 200}),  # tasks of a few nodes each
    "every search": (ELIMINATING, EVERY_SEARCH),
    "buckets": (BUCKETS_FIRST, SHORT_EQUATIONS),
    "chains": (BUCKETS_FIRST, SHORT_EQUATIONS | {"COMPILED_ORDER_FROM": 0}),
}
ROUTES = SEARCHES | {
    "sat": ("sat", {}),
    "integer": ("integer", {}),
    "enumerate": ("enumerate", {}),
    "turns": ("auto", EVERY_SEARCH | {"SHORTEST_TURN": TICK, "SHARE": 1e9}),
}


@contextmanager
def tuned(**constants):
    """Change constants of `tuning` or `tools`, or the methods that search a part."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in constants.items():
            patch.setattr(next(each for each in (tuning, tools, part_search) if hasattr(each, name)), name, value)
        yield


class TunedSolver(solver.Solver):
    """The constants are changed only while it works."""

    def __init__(self, methods, constants, puzzle, *arguments):
        self.constants = constants
        with tuned(**constants), pytest.MonkeyPatch.context() as patch:
            if isinstance(methods, tuple):
                patch.setattr(solver, "methods_of", lambda *_: methods)
            super().__init__(puzzle, "auto" if isinstance(methods, tuple) else methods, *arguments)

    def cheapest(self, *arguments):
        with closing(super().cheapest(*arguments)) as results:
            while True:
                with tuned(**self.constants):
                    result = next(results, None)
                if result is None:
                    return
                yield result


def solver_by(route, puzzle, ticks=None, checkpoint=None, tuning=None, **limits):
    """`route` is one of ROUTES, a back end's name, or methods. Time runs out after so many `ticks`."""
    methods, constants = ROUTES.get(route, (route, {}))
    time_limit = None if ticks is None else (ticks + 0.5) * TICK
    limits = Limits(**{"clock": ticking_clock()} | limits)
    return TunedSolver(methods, constants | (tuning or {}), puzzle, time_limit, limits, checkpoint)


def solve_by(route, puzzle, board, **options):
    (result,) = solver_by(route, puzzle, **options).results([board_of(puzzle, board)])
    return result


def cheapest_by(route, puzzle, board, most=20, **options):
    return list(islice(solver_by(route, puzzle, **options).cheapest(board_of(puzzle, board)), most))


def able(puzzle):
    """The back ends that take the puzzle."""
    refusals = {name: catalogue.refusal(own, puzzle.problem) for name, own in catalogue.BACKENDS.items()}
    return ["auto", *(name for name, refusal in refusals.items() if not refusal)]


def first_solutions(route, puzzle, board, **options):
    """In the form that `locks.brute_force` gives."""
    results = cheapest_by(route, puzzle, board, 6, **options)
    assert {result.status for result in results} in ({"optimal"}, {"unsolvable"})
    return [(result.cost, result.presses, result.missed) for result in results if result.status == "optimal"]


@st.composite
def wide_problems(draw):
    """More switches than lights, so that there is something to search. Some costs sum to more than 16 bits hold."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    k, switches = rng.choice([(2, 16), (2, 12), (3, 10), (4, 8), (6, 6), (8, 5), (9, 5), (12, 5), (32, 4)])
    lights, density = rng.randint(1, switches - 2), rng.choice([0.3, 0.6, 1])
    cheap, dear = rng.choice([(1, 1), (1, 1), (1, 3), (1, 1000), (990, 1000), (1, 10**6), (999_990, 10**6)])
    effects = {j: {i: rng.randrange(k) for i in range(lights) if rng.random() < density} for j in range(switches)}
    costs = {j: rng.randint(cheap, dear) for j in effects}
    tie_break = rng.choice(["presses", "counts"])
    puzzle = Puzzle.from_switches(effects, lights=range(lights), states=k, costs=costs, tie_break=tie_break)
    return puzzle, after(puzzle, [0] * lights, [j for j in effects for _ in range(rng.randrange(k))])


def every_level(puzzle, **request):
    """All the levels that `generate` makes before it proves that none is left, sorted."""
    levels = []
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Unattainable):
        patch.setattr(by_sums, "PATIENCE", 0)
        levels.extend(map(tuple, generate(puzzle, 1000, seed=0, **request)))
    return sorted(levels)


def assert_claims_no_more_than_is_true(result, expected):
    """A result that a limit may have cut short, against the brute force's first solution, or its lack of one."""
    if not expected:
        assert result.status in ("unsolvable", "unknown")
        return
    ((cost, presses, misses),) = expected
    assert result.status != "unsolvable" and (result.status != "optimal" or result.presses == presses)
    assert (result.bound or 0) <= cost and (result.missed_bound or 0) <= len(misses or ())
    assert result.cost is None or (len(result.missed or ()), result.cost) >= (len(misses or ()), cost)
