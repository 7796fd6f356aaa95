"""How the portfolio shares out time. The methods are stand-ins, and the clock moves only when one of them works."""

import gc
import math
import subprocess
import sys
import weakref
from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from support.locks import brute_force, locks
from support.routes import NO_TOOLS, expecting, first_solutions, solve_by, solver_by
from support.strategies import is_certificate

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.backends import catalogue
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.portfolio import Method, Portfolio
from flipkit.backends.shared.work import Compiling, Forecast, LiveForecast, Stats
from flipkit.jobs.solve import board_of

STEP = 0.01  # seconds between a stand-in's yields


class Bench:
    def __init__(self):
        self.worked, self.starts, self.closed, self.stats = Counter(), Counter(), [], Stats()

    def clock(self):
        return self.worked.total()

    def work(self, name, seconds):
        done = 0
        while done < seconds:
            self.worked[name] += STEP
            done += STEP
            yield None

    def method(self, name, takes, expects=math.inf, weight=1, first=(), ending=None):
        """It yields the reports `first`, works for `takes` seconds, and then raises `ending` or has two answers."""

        def search(*_):
            self.starts[name] += 1
            try:
                yield from first
                yield from self.work(name, takes)
                if ending:
                    raise ending
                yield from (name, None, f"{name} again")
            finally:
                self.closed.append(name)

        return Method(name, lambda _: search, lambda *_: Forecast(expects, weight=weight))

    def answers(self, portfolio, **limits):
        limits = Limits(clock=self.clock, **limits)
        return limits.values(portfolio(None, Best(), limits), self.stats)

    def winner(self, *methods, **limits):
        with closing(self.answers(portfolio_of(*methods), **limits)) as answers:
            return next(answers)


def portfolio_of(*methods):
    return Portfolio(methods, None, Limits())


@pytest.fixture
def bench():
    yield (bench := Bench())
    assert Counter(bench.closed) == bench.starts


def test_a_long_proof_that_is_foreseen_loses_a_few_percent(bench):
    hopeless = bench.method("hopeless", math.inf), bench.method("long shot", math.inf, weight=0.1)
    assert bench.winner(bench.method("foreseen", 100, expects=100), *hopeless) == "foreseen"
    assert bench.clock() < 106 and bench.worked["hopeless"] > 4


@pytest.mark.parametrize("expects", [1e9, math.inf, 0.1], ids=["hopeless", "unknown", "wrong"])
def test_the_whole_is_within_a_small_factor_of_the_best_method(bench, expects):
    assert bench.winner(bench.method("favourite", math.inf, expects), bench.method("best", 5)) == "best"
    assert bench.clock() < 2.5 * 5 and bench.starts["best"] == 1


def test_a_long_shot_still_gets_its_turn(bench):
    long_shot = bench.method("long shot", 1, weight=0.1)
    assert bench.winner(bench.method("favourite", math.inf, 1e9), long_shot) == "long shot"
    assert bench.clock() < 13


def test_a_setback_ends_the_turn_before_any_of_that_work(bench):
    setback = bench.method("setback", 300, expects=0.1, first=[Forecast(300)])
    assert bench.winner(setback, bench.method("next", 0.2, expects=0.2, weight=0.1)) == "next"
    assert bench.starts["setback"] == 1 and bench.worked["setback"] < 3


def test_a_live_forecast_is_made_afresh(bench):
    """As when another method's solution brings a proof within reach."""
    forecast = LiveForecast(lambda: Forecast(1, 1) if bench.clock() > 5 else Forecast(math.inf, math.inf))
    assert bench.winner(bench.method("waits", 1, 0, first=[forecast]), bench.method("other", 99, 99)) == "waits"
    assert 6 < bench.clock() < 7.5


@pytest.mark.parametrize(("other_takes", "winner"), [(3, "other"), (300, "compiles")])
def test_the_others_go_on_during_a_compile_and_give_way_after_it(bench, other_takes, winner):
    def compile_for_nine_seconds():
        while bench.clock() < 9:
            bench.worked["compile"] += STEP
            yield Compiling()

    other = bench.method("other", other_takes, expects=other_takes, weight=0)
    assert bench.winner(bench.method("compiles", 1, expects=1, first=compile_for_nine_seconds()), other) == winner
    assert bench.clock() < min(2 * other_takes + 0.2, 11.5)


def test_portfolios_nest(bench):
    inner = portfolio_of(bench.method("stuck", math.inf), bench.method("inner best", 10, expects=10))
    nested = Method("nested", lambda _: inner, lambda *_: Forecast(0.01))
    assert bench.winner(nested, bench.method("outer", math.inf)) == "inner best"
    assert 0.3 < bench.worked["outer"] < 0.6 and bench.clock() < 11.2  # the inner forecast set the outer allowance
    assert bench.stats.method == "inner best"


def test_a_quick_solve_meets_no_second_method(bench):
    assert bench.winner(bench.method("other", 0), bench.method("quick", 0.02, expects=0.02)) == "quick"
    assert not bench.starts["other"]
    assert bench.stats.efforts["quick"].why == "it was expected to finish first"


def test_the_others_go_on_when_one_meets_its_own_limit(bench):
    first = bench.method("first", 1, 1, ending=GaveUp("the first is full"))
    assert bench.winner(first, bench.method("second", 3)) == "second"
    with pytest.raises(GaveUp, match="the second is full"):
        bench.winner(first, bench.method("second", 3, ending=GaveUp("the second is full")))


def test_the_losers_are_closed_before_the_winner_goes_on(bench):
    answers = bench.answers(portfolio_of(bench.method("slow", math.inf), bench.method("best", 1)))
    assert (next(answers), bench.closed[:], list(answers)) == ("best", ["slow"], ["best again"])


def test_a_pack_goes_on_with_the_method_that_won(bench):
    portfolio = portfolio_of(bench.method("slow", math.inf), bench.method("best", 1))
    list(bench.answers(portfolio))
    first_board = bench.clock()
    list(bench.answers(portfolio))
    assert bench.clock() - first_board < 1.2 < 1.7 < first_board


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_in_one_method_closes_the_others(bench, error):
    with pytest.raises(error):
        bench.winner(bench.method("faulty", 0.5, ending=error), bench.method("best", 1))
    assert sorted(bench.closed) == ["best", "faulty"]


@pytest.mark.parametrize("position", [0, 1, 2])
def test_ctrl_c_while_one_loser_stops_still_closes_the_others(bench, position):
    def slow_to_stop(*_):
        try:
            yield from bench.work("slow to stop", math.inf)
        finally:
            raise KeyboardInterrupt

    methods = [bench.method("endless", math.inf), bench.method("best", 1)]
    methods.insert(position, Method("slow to stop", lambda _: slow_to_stop, lambda *_: Forecast()))
    with pytest.raises(KeyboardInterrupt):
        bench.winner(*methods)
    assert sorted(bench.closed) == ["best", "endless"]


def test_a_time_limit_is_no_verdict(bench):
    with pytest.raises(GaveUp, match="time ran out"):
        bench.winner(bench.method("first", 5), bench.method("second", 5), deadline=2)
    assert bench.clock() < 2.1


@pytest.mark.parametrize("ending", ["loses", "gives up", "wins"])
def test_a_methods_memory_is_freed_as_soon_as_its_board_is_done(bench, ending):
    tables = []

    def hungry(*_):
        table = np.zeros(1)
        tables.append(weakref.ref(table))
        yield from bench.work("hungry", 1000 if ending == "loses" else 0.2)
        if ending == "gives up":
            raise GaveUp("the table is full")
        yield "hungry"

    gc.disable()
    try:
        bench.winner(Method("hungry", lambda _: hungry, lambda *_: Forecast()), bench.method("other", 1))
        assert [table() for table in tables] == [None]
    finally:
        gc.enable()


def test_auto_gives_a_certificate_where_another_method_finishes_first():
    puzzle, board = Puzzle.from_switches({j: [j % 5, (j + 1) % 5] for j in range(30)}), [1, 0, 0, 0, 0]
    solver = solver_by((expecting(0, catalogue.CP_SAT), expecting(math.inf, catalogue.ELIMINATION)), puzzle)
    (result,) = solver.results([board_of(puzzle, board)])
    assert list(solver.stats.efforts) == ["cp-sat", "elimination"]
    assert solver.stats.efforts["elimination"].why == "only it gives a certificate"
    assert is_certificate(puzzle, board, result.certificate)


@given(locks())
def test_auto_needs_no_threads_numba_or_cp_sat(lock):
    assert first_solutions("auto", *lock, tuning=NO_TOOLS) == brute_force(*lock)


def test_a_large_puzzle_is_solved_without_them_and_a_back_end_says_what_it_lacks():
    assert solve_by("auto", Puzzle.from_grid(30), 1, tuning=NO_TOOLS).cost == 376
    with pytest.raises(PuzzleError, match="it needs CP-SAT; use"):
        solve_by("integer", Puzzle.from_grid(3), 1, tuning={"HAS_CP_SAT": False})


def test_stats_say_why_each_method_was_tried(run):
    done = run("solve", "lights-out", "--board", "1", "--backend", "algebra", "--stats")
    assert "listing: " in done.stderr and "there are few quiet patterns" in done.stderr


def test_a_small_solve_imports_no_other_method():
    script = "import flipkit, sys; flipkit.solve(flipkit.load('pilots'), 1); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True)
    heavy = (
        "numba",
        "ortools",
        "pysat",
        "networkx",
        "flint",
        "backends.integer",
        "backends.paths",
        "search.fold",
        "importlib.metadata",
    )
    assert flipkit.__name__ in modules and [name for name in heavy if name in modules] == []
