"""Whenever and wherever a solve stops, bound <= the least cost <= cost. Stops are by work done, not by real time."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from support.routes import ROUTES, solve_by, solver_by, wide_problems
from support.strategies import after, cost_of, is_goal

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra import elimination
from flipkit.backends.catalogue import VECTORS
from flipkit.backends.enumerate.vectors import Vectors
from flipkit.backends.shared import cp_sat
from flipkit.backends.shared.best import Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import mapped
from flipkit.jobs.solve import board_of
from flipkit.model.check import WrongAnswer

FEWER = settings(max_examples=max(1, settings().max_examples // 4))
FEW_TIES = {"threads": 3, "tuning": {"MOST_TIES": 2}}


@pytest.mark.parametrize("route", ROUTES)
@FEWER
@given(wide_problems())
def test_a_stop_at_any_point_leaves_a_true_bound(route, problem):
    puzzle, board = problem
    answer = flipkit.solve(puzzle, board, backend="enumerate")
    for ticks in (int(1.9**step) for step in range(10)):
        result = solve_by(route, puzzle, board, ticks=ticks, **FEW_TIES)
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
    """The bound only rises, so the last is the greatest that any stop could have caught."""
    least, solver = flipkit.solve(*problem, backend="enumerate").cost, solver_by(route, problem[0], **FEW_TIES)
    assert next(solver.cheapest(board_of(*problem))).cost == least
    assert solver.best.bound <= least


def test_verify_calls_it_a_fault_when_an_answer_beats_the_optimum(run, monkeypatch):
    def dearer(problem, *arguments):
        return mapped(
            lambda found: found._replace(solution=found.solution + np.array([1, 1, 0])), Vectors(problem)(*arguments)
        )

    costly = replace(VECTORS, prepare=lambda problem: partial(dearer, problem))
    monkeypatch.setattr("flipkit.jobs.solver.methods_of", lambda *_: [costly])
    files = {"p.yaml": "switches: {a: [x], b: [x], c: [y]}\nstart: 0 1", "a.txt": "1\nc\n"}
    done = run("verify", "p.yaml", "--presses", "a.txt", files=files)
    assert (done.exit_code, "fault in flipkit" in done.stderr) == (1, True)
    with pytest.raises(WrongAnswer):
        flipkit.verify(flipkit.load("p.yaml"), None, ["c"])


@pytest.mark.parametrize(
    ("found", "bound", "verdict"),
    [([0, 0, 1], 0, None), ([0, 0, 1], 0, [1, 1, 1]), (None, 2, [0, 0, 1])],
    ids=["no solution", "a dearer one", "one below the bound"],
)
def test_a_verdict_that_contradicts_the_work_so_far_is_a_fault(run, monkeypatch, found, bound, verdict):
    def contradicts(board, best, limits):
        best.proved(bound)
        if found:
            best.found("enumerate", np.array(found), sum(found))
        yield Outcome("enumerate", verdict and np.array(verdict))

    method = replace(VECTORS, prepare=lambda _: contradicts)
    monkeypatch.setattr("flipkit.jobs.solver.methods_of", lambda *_: [method])
    done = run("solve", "p.yaml", files={"p.yaml": "switches: {a: [x], b: [x], c: [y]}\nstart: 0 1"})
    assert (done.exit_code, done.stdout, "fault in flipkit" in done.stderr) == (1, "", True)


def test_cp_sat_is_given_the_deadline_and_skips_its_faulty_presolve():
    parameters = cp_sat.configured_solver(True, Limits(deadline=7, clock=lambda: 2)).parameters
    assert 5 < parameters.max_time_in_seconds < 6 and parameters.presolve_inclusion_work_limit == 0


def test_verify_minds_a_stated_cost():
    puzzle = Puzzle.from_grid(2)
    verdicts = [flipkit.verify(puzzle, "11/10", f'{{"cost": {cost}, "presses": ["1,1"]}}') for cost in (1, 7)]
    assert [verdict.status for verdict in verdicts] == ["cheapest", "wrong"] and "7" in verdicts[1].reason


def test_too_much_to_search_is_not_called_a_time_out(monkeypatch):
    puzzle = Puzzle.from_switches({"a": ["x"], "b": ["x"], "c": ["x"]}, states=16)
    monkeypatch.setattr(elimination, "MOST_CELLS", 5)
    assert flipkit.solve(puzzle, [15]).status == "optimal"  # other methods go on
    result = solve_by("listing", puzzle, [15])
    assert result.status == "feasible" and "too many to search" in flipkit.explain(result)
