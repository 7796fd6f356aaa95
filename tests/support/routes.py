"""Every way to an answer, as the arguments that make the real portfolio take it on a small puzzle.

The clock is one that ticks each time it is read, so a solve goes the same way on any machine.
"""

import math
import random
from dataclasses import replace
from itertools import count, islice

import pytest
from hypothesis import strategies as st

from flipkit import Puzzle, Unattainable, generate
from flipkit.backends import catalogue
from flipkit.backends.algebra.cosets import Cosets
from flipkit.backends.algebra.search.catalogue import DESCENT, FOLD, INFORMATION_SETS, LISTING, MEET, SYMMETRIC, TABLE
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.tuning import Tuning
from flipkit.jobs.levels import by_sums
from flipkit.jobs.solve import board_of
from flipkit.jobs.solver import Solver
from flipkit.model.puzzle import problem_of
from support.strategies import after

TICK = 1e-3  # seconds

NO_SHORT_CUTS = {"most_listed": 0, "most_tabulated": 0, "symmetric_from": 1, "descent_from": 0, "subtrees_a_task": 1}
NARROW_BEAM = NO_SHORT_CUTS | {"beam_entries": 1}  # it drops nodes, so the rest of fold has work to do
SHORT_EQUATIONS = {"sparse": math.inf, "longest_equation": 4, "first_turn": 1e9}


def ticking_clock():
    readings = count()
    return lambda: next(readings) * TICK


def searching_by(*methods):
    return (replace(catalogue.ELIMINATION, prepare=lambda problem, _: Cosets(problem, methods)),)


def expecting(seconds, method):
    return replace(method, guess=lambda *_: Estimate(seconds, seconds, weight=0))


BUCKETS_FIRST = expecting(0, catalogue.BUCKETS), expecting(1e9, catalogue.ELIMINATION)
EVERY_SEARCH = searching_by(INFORMATION_SETS, MEET, FOLD, DESCENT, SYMMETRIC)
SEARCHES = {
    "listing": (searching_by(LISTING), {"most_listed": math.inf}),
    "table": (searching_by(TABLE), {"most_listed": 0, "most_tabulated": math.inf}),
    "sets": (searching_by(INFORMATION_SETS, SYMMETRIC), NO_SHORT_CUTS),
    "meet": (searching_by(MEET), NO_SHORT_CUTS),
    "fold": (searching_by(FOLD), NARROW_BEAM),
    "kernel": (searching_by(FOLD), NARROW_BEAM | {"task_work": 200}),  # tasks that stop after every few nodes
    "every search": (EVERY_SEARCH, NARROW_BEAM),
    "buckets": (BUCKETS_FIRST, SHORT_EQUATIONS),
    "chains": (BUCKETS_FIRST, SHORT_EQUATIONS | {"compiled_order_from": 0}),
}
ROUTES = SEARCHES | {
    "sat": ("sat", {}),
    "integer": ("integer", {}),
    "enumerate": ("enumerate", {}),
    "turns": ((*EVERY_SEARCH, catalogue.BUCKETS, catalogue.CP_SAT), NARROW_BEAM | {"first_turn": TICK, "share": 1e9}),
}


def solver_by(route, puzzle, ticks=None, checkpoint=None, tuning=None, **limits):
    """`route` is one of ROUTES, a back end's name, or methods. Time runs out after so many `ticks`."""
    methods, own_tuning = ROUTES.get(route, (route, {}))
    limits = Limits(clock=ticking_clock(), tuning=Tuning(**own_tuning | (tuning or {})), **limits)
    return Solver(puzzle, methods, None if ticks is None else (ticks + 0.5) * TICK, limits, checkpoint)


def solve_by(route, puzzle, board, **options):
    (result,) = solver_by(route, puzzle, **options).results([board_of(puzzle, board)])
    return result


def cheapest_by(route, puzzle, board, most=20, **options):
    return list(islice(solver_by(route, puzzle, **options).cheapest(board_of(puzzle, board)), most))


def able(puzzle):
    """The back ends that take the puzzle."""
    refusals = {name: catalogue.refusal(own, problem_of(puzzle), Limits()) for name, own in catalogue.BACKENDS.items()}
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
    cheap, dear = rng.choice([(1, 1), (1, 1), (1, 3), (1, 1000), (990, 1000)])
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
