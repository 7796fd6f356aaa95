"""How the portfolio shares out time. The methods are stand-ins, and the clock moves only when one of them works."""

import math
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from support.locks import brute_force, locks
from support.routes import expecting, first_solutions, solve_by, solver_by
from support.strategies import is_certificate

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.backends import catalogue
from flipkit.backends.backend import Backend
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.method import Estimate, Method
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.backends.shared.tools import Tool
from flipkit.jobs.solve import board_of
from flipkit.model.puzzle import problem_of

PROBLEM = problem_of(Puzzle.from_grid(1))
STEP = 0.01  # seconds between a stand-in's checks
EVERY_TOOL = frozenset(Tool)


class Bench:
    def __init__(self):
        self.worked, self.starts = Counter(), Counter()

    def clock(self):
        return self.worked.total()

    def method(self, name, takes, expects=math.inf, weight=1, can_pause=True, gives_up=False):
        """It needs `takes` seconds without a new start."""
        bench = self

        class StandIn(Prover):
            def outcomes(self, board, limits, progress):
                bench.starts[name] += 1
                done = 0
                while done < takes:
                    limits.check()
                    bench.worked[name] += STEP
                    done += STEP
                if gives_up:
                    raise GaveUp(f"{name} met its own limit")
                yield Outcome(name, np.zeros(1))
                limits.check()
                yield Outcome(threading.current_thread().name, np.zeros(1))

        StandIn.can_pause = can_pause
        return Method(name, lambda problem, _: StandIn(problem), lambda *_: Estimate(STEP, expects, weight))

    def backend(self, *methods, **limits):
        self.limits, self.progress = Limits(clock=self.clock, **{"threads": 2} | limits), Progress()
        return Backend("auto", methods, PROBLEM, self.limits)

    def outcomes(self, backend):
        return [outcome.backend for outcome in backend.outcomes(np.zeros(1), self.limits, self.progress)]

    def winner(self, *methods, **limits):
        return self.outcomes(self.backend(*methods, **limits))[0]


@pytest.fixture
def bench():
    before = set(threading.enumerate())
    yield Bench()
    assert set(threading.enumerate()) <= before


def test_a_long_proof_that_is_foreseen_loses_a_few_percent(bench):
    hopeless = bench.method("hopeless", math.inf), bench.method("long shot", math.inf, weight=0.1)
    assert bench.winner(bench.method("foreseen", 100, expects=100), *hopeless) == "foreseen"
    assert bench.clock() < 106 and bench.worked["hopeless"] > 4


@pytest.mark.parametrize("expects", [1e9, math.inf, 0.1], ids=["hopeless", "unknown", "wrong"])
def test_the_whole_is_within_a_small_factor_of_the_best_method(bench, expects):
    assert bench.winner(bench.method("favourite", math.inf, expects), bench.method("best", 5)) == "best"
    assert bench.clock() < 2.5 * 5 and bench.starts["best"] == 1


def test_a_long_shot_still_gets_its_turn(bench):
    assert (
        bench.winner(bench.method("favourite", math.inf, 1e9), bench.method("long shot", 1, weight=0.1)) == "long shot"
    )
    assert bench.clock() < 13


def test_a_quick_solve_meets_no_second_method(bench):
    assert bench.winner(bench.method("other", 0), bench.method("quick", 0.02, expects=0.02)) == "quick"
    assert not bench.starts["other"]
    assert bench.progress.stats.efforts["quick"].why == "it was expected to finish first"


@pytest.mark.parametrize(
    ("can_pause", "limits"), [(True, {"tools": frozenset()}), (False, {"threads": 1})], ids=["no threads", "one core"]
)
def test_a_method_that_cannot_wait_begins_again_with_longer_turns(bench, can_pause, limits):
    assert (
        bench.winner(bench.method("other", math.inf), bench.method("best", 5, can_pause=can_pause), **limits) == "best"
    )
    assert bench.starts["best"] > 1 and bench.clock() < 8 * 5


def test_work_that_goes_on_between_turns_is_stopped_when_its_share_is_spent(bench):
    backend = bench.backend(bench.method("foreseen", 20, expects=20), bench.method("busy", math.inf, can_pause=False))
    threads = []
    bench.limits = bench.limits.pausing(lambda: threads.append(threading.active_count()))
    assert bench.outcomes(backend)[0] == "foreseen"
    assert threads[-2] == max(threads) - 1


def test_the_others_go_on_when_one_meets_its_own_limit(bench):
    assert bench.winner(bench.method("first", 1, 1, gives_up=True), bench.method("second", 3)) == "second"
    with pytest.raises(GaveUp, match="second met its own limit"):
        bench.winner(bench.method("first", 1, gives_up=True), bench.method("second", 3, gives_up=True))


def test_later_outcomes_come_on_the_callers_thread(bench):
    backend = bench.backend(bench.method("slow", math.inf), bench.method("best", 1))
    assert bench.outcomes(backend) == ["best", threading.current_thread().name]


def test_a_pack_goes_on_with_the_method_that_won(bench):
    backend = bench.backend(bench.method("slow", math.inf), bench.method("best", 1))
    bench.outcomes(backend)
    first_board = bench.clock()
    bench.outcomes(backend)
    assert bench.clock() - first_board < 1.2 < 1.7 < first_board


def test_auto_gives_a_certificate_where_another_method_finishes_first():
    puzzle, board = Puzzle.from_switches({j: [j % 5, (j + 1) % 5] for j in range(30)}), [1, 0, 0, 0, 0]
    solver = solver_by((expecting(0, catalogue.CP_SAT), expecting(1e9, catalogue.ELIMINATION)), puzzle)
    (result,) = solver.results([board_of(puzzle, board)])
    assert list(solver.progress.stats.efforts) == ["cp-sat", "elimination"]
    assert is_certificate(puzzle, board, result.certificate)


@given(locks())
def test_auto_needs_no_threads_numba_or_cp_sat(lock):
    assert first_solutions("auto", *lock, tools=frozenset()) == brute_force(*lock)


def test_a_large_puzzle_is_solved_without_them_and_a_back_end_says_what_it_lacks():
    assert solve_by("auto", Puzzle.from_grid(30), 1, tools=frozenset()).cost == 376
    with pytest.raises(PuzzleError, match="it needs CP-SAT; use"):
        solve_by("integer", Puzzle.from_grid(3), 1, tools=EVERY_TOOL - {Tool.CP_SAT})


def test_stats_say_why_each_method_was_tried(run):
    done = run("solve", "lights-out", "--board", "1", "--backend", "algebra", "--stats")
    assert "listing: " in done.stderr and "there are few quiet patterns" in done.stderr


def test_a_small_solve_imports_no_other_method():
    script = "import flipkit, sys; flipkit.solve(flipkit.load('pilots'), 1); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True)
    heavy = "numba", "ortools", "pysat", "networkx", "flint", "backends.integer", "backends.paths", "search.fold"
    assert flipkit.__name__ in modules and [name for name in heavy if name in modules] == []
