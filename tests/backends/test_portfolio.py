"""How the portfolio shares out time. The methods are stand-ins, and the clock moves only when one of them works."""

import gc
import math
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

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
from flipkit.backends.shared.limits import COMPILING, GaveUp, Limits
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

    def method(self, name, takes, expects=math.inf, weight=1, can_pause=True, gives_up=False, forecasts=None):
        """It needs `takes` seconds without a new start."""
        bench = self

        class StandIn(Prover):
            def outcomes(self, board, limits, progress):
                bench.starts[name] += 1
                done = 0
                progress.stats.forecast = forecasts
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


def test_a_setback_ends_the_turn_before_any_of_that_work(bench):
    setback = bench.method("setback", 300, expects=0.1, forecasts=300)
    assert bench.winner(setback, bench.method("next", 0.2, expects=0.2, weight=0.1)) == "next"
    assert bench.starts["setback"] == 1 and not bench.worked["setback"]


def test_a_first_compile_makes_no_forecast_overdue(bench):
    with ThreadPoolExecutor(1, COMPILING) as compiler:
        compiler.submit(int)  # its thread lives until the block ends
        assert bench.winner(bench.method("compiles", 9, expects=1), bench.method("other", 300)) == "compiles"
    assert bench.worked["other"] < 1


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


def method_of(name, outcomes):
    """A method that cannot say how long it takes, and whose prover is this generator function."""
    prover = type(name, (Prover,), {"outcomes": staticmethod(outcomes)})
    return Method(name, lambda problem, _: prover(problem), lambda *_: Estimate(STEP))


def work(bench, limits, seconds):
    for _ in range(round(seconds / STEP)):
        limits.check()
        bench.worked["work"] += STEP


def threads_end(threads):
    """Whether they all end within a few seconds."""
    deadline = time.monotonic() + 5
    while threads & set(threading.enumerate()) and time.monotonic() < deadline:
        time.sleep(STEP)
    return not threads & set(threading.enumerate())


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it sends a signal to the main thread")
@pytest.mark.parametrize("position", [0, 1, 2])
def test_ctrl_c_while_the_losers_are_stopped_leaves_nothing_to_the_next_board(bench, position):
    threads, interrupts = set(), [signal.SIGINT]

    def slow_to_stop(board, limits, progress):
        threads.add(threading.current_thread())
        try:
            work(bench, limits, 1000)
        finally:
            if interrupts:
                time.sleep(0.05)
                signal.pthread_kill(threading.main_thread().ident, interrupts.pop())
                time.sleep(0.1)
        yield

    def endless(board, limits, progress):
        threads.add(threading.current_thread())
        yield work(bench, limits, 1000)

    methods = [method_of("endless", endless), bench.method("best", 1)]
    methods.insert(position, method_of("slow to stop", slow_to_stop))
    backend = bench.backend(*methods)
    with pytest.raises(KeyboardInterrupt):
        bench.outcomes(backend)
    assert threads_end(threads)
    assert bench.outcomes(backend)[0] == "best"


def test_an_error_in_one_method_stops_the_others_and_spares_the_next_board(bench):
    errors = [ZeroDivisionError()]

    def faulty(board, limits, progress):
        work(bench, limits, 0.5 if errors else 1000)
        raise errors.pop()
        yield

    backend = bench.backend(method_of("faulty", faulty), bench.method("best", 1))
    with pytest.raises(ZeroDivisionError):
        bench.outcomes(backend)
    assert bench.outcomes(backend)[0] == "best"


def test_a_time_limit_is_no_verdict(bench):
    with pytest.raises(GaveUp, match="time ran out"):
        bench.winner(bench.method("first", 5), bench.method("second", 5), deadline=2)
    assert bench.clock() < 2.1


@pytest.mark.parametrize("ending", ["loses", "gives up", "wins"])
def test_a_methods_memory_is_freed_as_soon_as_its_board_is_done(bench, ending):
    tables = []

    def hungry(board, limits, progress):
        table = np.zeros(1)
        tables.append(weakref.ref(table))
        work(bench, limits, 1000 if ending == "loses" else 0.2)
        if ending == "gives up":
            raise GaveUp("the table is full")
        yield Outcome("hungry", np.zeros(1))

    backend = bench.backend(method_of("hungry", hungry), bench.method("other", 1))
    gc.disable()
    try:
        next(backend.outcomes(np.zeros(1), bench.limits, bench.progress))
        assert [table() for table in tables] == [None]
    finally:
        gc.enable()


def test_auto_gives_a_certificate_where_another_method_finishes_first():
    puzzle, board = Puzzle.from_switches({j: [j % 5, (j + 1) % 5] for j in range(30)}), [1, 0, 0, 0, 0]
    solver = solver_by((expecting(0, catalogue.CP_SAT), expecting(1e9, catalogue.ELIMINATION)), puzzle)
    (result,) = solver.results([board_of(puzzle, board)])
    assert list(solver.progress.stats.efforts) == ["cp-sat", "elimination"]
    assert solver.progress.stats.efforts["elimination"].why == "it was the only method left"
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
