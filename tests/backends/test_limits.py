"""Work stops when it is told to, nothing runs on, and no limit refuses what is small."""

import asyncio
import threading
from contextlib import closing
from unittest.mock import patch

import numpy as np
import pytest
from starlette.requests import Request
from support.locks import TWO_DIALS
from support.routes import TICK, ticking_clock

import flipkit
from flipkit import Puzzle
from flipkit.backends.integer import integer_search
from flipkit.backends.integer.lexicographic import Ties
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Forecast, Stats
from flipkit.jobs.analyze import analyze_within
from flipkit.page.server import while_awaited


@pytest.mark.parametrize("states", [257, [2, 3] * 450])
def test_analyze_heeds_its_limit_with_any_states(states):
    limits = Limits(clock=ticking_clock()).from_now(20 * TICK)
    with pytest.raises(TimeoutError):
        analyze_within(Puzzle.from_grid(30, states=states), False, False, limits, Stats())


@pytest.mark.parametrize(("backend", "threads"), [("integer", 2), ("auto", 2), ("auto", 1)])
def test_no_thread_outlives_a_solve(backend, threads):
    puzzle, before = Puzzle.from_grid(11, states=1000), set(threading.enumerate())
    assert flipkit.solve(TWO_DIALS, [328, 0], backend=backend, threads=threads).status == "optimal"
    assert set(threading.enumerate()) <= before
    board = next(flipkit.generate(puzzle, seed=1))
    assert flipkit.solve(puzzle, board, backend=backend, threads=threads, time_limit=1).cost
    assert set(threading.enumerate()) <= before


def test_the_page_stops_a_search_when_its_browser_hangs_up():
    began, reasons = threading.Event(), []

    def search():
        limits = Limits().from_now(30)
        began.set()
        try:
            while True:
                limits.check()
        except GaveUp as stop:
            reasons.append(str(stop))

    async def receive():
        await asyncio.to_thread(began.wait)
        return {"type": "http.disconnect"}

    asyncio.run(while_awaited(search, Request({"type": "http"}, receive)))
    assert reasons == ["the request was abandoned"]
    Limits().from_now(30).check()  # other work goes on


def test_a_stop_in_the_tie_break_says_just_that():
    with patch.object(Ties, "in_order", side_effect=GaveUp):
        result = flipkit.solve(TWO_DIALS, [328, 0], backend="integer")
    assert (result.status, result.cost, result.bound) == ("feasible", 325, 325)
    assert flipkit.explain(result).endswith("none is cheaper, but time ran out before the tie was broken.")


def test_a_bound_that_is_too_large_to_find_refuses_nothing():
    puzzle = Puzzle.from_grid(200, lit_only=True, goal=[0] * 1000 + [None] * 39_000)
    assert flipkit.solve(puzzle, [int(at in (0, 1, 200)) for at in range(40_000)]).presses == ((1, 1),)


def test_a_table_of_distances_is_as_large_as_its_boards_and_not_its_costs():
    steps, costs = {"a": {"n": 3}, "b": {"n": 3}, "c": ["n"]}, {"a": 597, "b": 10, "c": 620}
    puzzle = Puzzle.from_switches(steps, states=256, reversible=["a", "c"], costs=costs)
    assert flipkit.analyze(puzzle.replace(goal="uniform"), distances=True).distances == (256,)
    analysis = flipkit.analyze(puzzle, distances=True)
    assert (sum(analysis.distances), analysis.worst) == (256, flipkit.solve(puzzle, analysis.hardest).cost)


@pytest.mark.parametrize("threads", [1, 2])
def test_cp_sat_stops_when_it_is_left_paused_and_then_asks_for_a_longer_turn(threads):
    puzzle = Puzzle.from_grid(25, toggles="row+column")
    board, best = np.array(next(flipkit.generate(puzzle, seed=1))), Best()
    with closing(integer_search.outcomes(puzzle.problem, board, best, Limits(threads=threads))) as stream:
        while not any(isinstance(thread, threading.Timer) for thread in threading.enumerate()):
            next(stream)
        next(thread for thread in threading.enumerate() if isinstance(thread, threading.Timer)).join()
        assert next(report for report in stream if isinstance(report, Forecast)).round > 0
