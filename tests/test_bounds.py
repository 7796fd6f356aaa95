"""Whenever and wherever a solve stops, bound <= the least cost <= cost. Stops are by work done, not by the clock."""

from contextlib import contextmanager
from itertools import count, islice
from threading import current_thread
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from routes import ROUTES, forced, wide_problems
from strategies import after, cost_of, is_certificate, is_goal

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra import elimination
from flipkit.backends.shared import turns
from flipkit.backends.shared.base import Backend, Outcome, Support
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.jobs.solver import BACKENDS
from flipkit.model.check import WrongAnswer

FEWER = settings(max_examples=max(1, settings().max_examples // 4))


@contextmanager
def stopped(checks):
    """Give up at every check of the limits after the first few."""
    made, real = count(), Limits.check

    def check(limits):
        real(limits)
        if next(made) >= checks:
            raise GaveUp

    with patch.object(Limits, "check", check):
        yield


@pytest.mark.parametrize("route", ROUTES)
@FEWER
@given(wide_problems())
def test_a_stop_at_any_point_leaves_a_true_bound(route, problem):
    puzzle, board = problem
    answer = flipkit.solve(puzzle, board, backend="enumerate")
    for checks in (int(1.9**step) for step in range(9)):
        with forced(route, ties=2), stopped(checks):
            result = flipkit.solve(puzzle, board, backend=ROUTES[route], threads=3)
        if result.status == "optimal":
            assert result.presses == answer.presses
            break
        assert result.status in ("feasible", "unknown")
        if result.status == "feasible":
            assert result.bound <= answer.cost <= result.cost == cost_of(puzzle, result.presses)
            assert is_goal(puzzle, after(puzzle, board, result.presses))


@pytest.mark.parametrize("route", ROUTES)
@FEWER
@given(wide_problems())
def test_no_bound_on_the_way_is_too_high(route, problem):
    """This sees every bound that a stop could have caught, up to the last."""
    least, bounds = flipkit.solve(*problem, backend="enumerate").cost, [0]
    with forced(route, ties=2), patch.object(Progress, "proved", lambda _, bound: bounds.append(bound)):
        assert flipkit.solve(*problem, backend=ROUTES[route], threads=3).cost == least
    assert max(bounds) <= least


def test_verify_calls_it_a_fault_when_an_answer_beats_the_optimum(run, monkeypatch):
    class Costly(BACKENDS["enumerate"]):
        def outcomes(self, *arguments):
            for outcome in super().outcomes(*arguments):
                yield outcome._replace(solution=outcome.solution + np.array([1, 1, 0]))

    monkeypatch.setattr("flipkit.jobs.solver.Auto", Costly)
    files = {"p.yaml": "switches: {a: [x], b: [x], c: [y]}\nstart: 0 1", "a.txt": "1\nc\n"}
    done = run("verify", "p.yaml", "--presses", "a.txt", files=files)
    assert (done.exit_code, "fault in flipkit" in done.stderr) == (1, True)
    with pytest.raises(WrongAnswer):
        flipkit.verify(flipkit.load("p.yaml"), None, ["c"])


def test_verify_minds_a_stated_cost():
    puzzle = Puzzle.from_grid(2)
    verdicts = [flipkit.verify(puzzle, "11/10", f'{{"cost": {cost}, "presses": ["1,1"]}}') for cost in (1, 7)]
    assert [verdict.status for verdict in verdicts] == ["cheapest", "wrong"] and "7" in verdicts[1].reason


def test_auto_gives_a_certificate_where_sat_would_finish_first():
    puzzle = Puzzle.from_switches({j: [j % 5, (j + 1) % 5] for j in range(30)})
    with forced("turns"):
        assert is_certificate(puzzle, [1, 0, 0, 0, 0], flipkit.solve(puzzle, [1, 0, 0, 0, 0]).certificate)


def test_a_paused_search_goes_on_from_where_it_was(monkeypatch):
    steps = []

    class Counting(Backend):
        supports = classmethod(lambda *_: Support())

        def outcomes(self, board, limits, progress):
            for step in range(self.problem):
                steps.append((self.problem, step))
                limits.check()
            yield Outcome(str(self.problem))
            limits.check()
            yield Outcome(current_thread().name)

    monkeypatch.setattr(turns, "FIRST_TURN", -1)  # every check ends a turn
    outcomes = turns.in_turns({Counting(9): 1, Counting(2): 1}, None, Limits(), Progress())
    assert [outcome.backend for outcome in islice(outcomes, 3)] == ["2", "MainThread"]
    assert steps == [(9, 0), (2, 0), (9, 1), (2, 1), (9, 2)]


def test_too_much_to_search_is_not_called_a_time_out(monkeypatch):
    puzzle = Puzzle.from_switches({"a": ["x"], "b": ["x"], "c": ["x"]}, states=16)
    monkeypatch.setattr(elimination, "MOST_CELLS", 5)
    assert flipkit.solve(puzzle, [15]).status == "optimal"  # another way is open
    monkeypatch.setattr(BACKENDS["algebra"], "is_loose", lambda *_: False)
    result = flipkit.solve(puzzle, [15])
    assert result.status == "feasible" and "too many to search" in flipkit.explain(result)
    assert "too many to search" in flipkit.verify(puzzle, [14], ["a", "a"]).reason
