"""The beam on pieces that are each put down once, and what is said while only the tie is open."""

import logging
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pieces import LARGE, ONCE_EACH, SMALL, dropped
from support.routes import TICK, solve_by, ticking_clock

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra.pieces import beam, widening
from flipkit.backends.algebra.pieces.beliefs import Messages
from flipkit.backends.algebra.pieces.windows import Windows
from flipkit.backends.catalogue import BEAM
from flipkit.backends.shared.limits import Limits
from flipkit.jobs import solver, standing
from flipkit.jobs.solve import board_of
from flipkit.model.puzzle import midway
from flipkit.page import actions
from flipkit.page.builder import PuzzleBuilder

HOLED = "/".join(["ooooooooo"] * 3 + ["ooo..oooo"] + ["ooooooooo"] * 5)
RULES = {
    "plain": {},
    "holes": {"shape": HOLED},
    "wrap": {"wrap": True},
    "any state": {"goal": [None] * 5 + [0] * 76},
    "uniform": {"goal": "uniform"},
    "steps": {"shapes": [*LARGE, "x2/3.", "2x2"]},
    "two states": {"states": 2, "size": 11},
    "many states": {"states": 200},
    "mixed states": {"states": [3, 4, 6] * 27},
    "costs and locks": {"costs": {"p2": 7}, "locked": ["p1@1,1", "p3@2,2"]},
}


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_it_solves_what_no_exhaustive_method_could(rules):
    level, board, presses = dropped(1, 16, **rules)
    result = solve_by((BEAM,), level, board, ticks=20_000)
    assert (result.status, result.cost) == ("optimal", sum(level.costs[place] for place in presses))


def test_it_solves_three_dozen_pieces():
    level, board, _ = dropped(0, 36, size=14, states=5)
    assert flipkit.solve(level, board).cost == 36


def test_it_goes_on_from_pieces_that_are_already_down():
    level, board, presses = dropped(2, 20)
    rest = midway(level, [(level.switches.index(place), 1) for place in presses[3:5]])
    assert solve_by((BEAM,), rest, level.play(board, presses[3:5]), ticks=20_000).cost == 18


def test_a_windows_chances_are_those_of_every_way_to_drop_the_pieces():
    rng, k, lights = np.random.default_rng(0), 3, np.array([[0, 1], [2, 0], [1, -1]])
    pieces = [np.pad(rng.integers(k, size=(places, 3), dtype=np.uint8), ((0, 0), (0, 1))) for places in (2, 3, 4, 5)]
    messages = Messages(Windows(lights, k), np.zeros(4, np.uint8))
    for effects in pieces:
        messages.add(effects)
    Limits().run(messages.look_ahead())
    counted = np.zeros((k * k, len(lights)))
    for way in product(*pieces[1:]):
        counted[(sum(way) % k)[lights] @ [k, 1], range(len(lights))] += 1 / 60
    assert np.allclose(messages.chances[0], counted, atol=1e-5)


def test_the_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(beam, "BLOCK", 7)
    monkeypatch.setattr(beam, "SLICE", 50)
    level, board, _ = dropped(3, 18)
    alone, shared = (solve_by((BEAM,), level, board, threads=threads, ticks=20_000) for threads in (1, 3))
    assert alone.status == "optimal" and shared.presses == alone.presses


@given(st.randoms(use_true_random=False))
def test_it_claims_only_what_is_true(rng):
    pieces = rng.choices(["x", "xx", "x/x", "x2/.x", "xx/xx", "x.x", "22"], k=rng.randint(1, 4))
    rules = {"states": rng.choice([2, 3, 256]), "goal": rng.choice([0, "uniform", [None, 0, 0] * 3, [None] * 9])}
    rules |= {"require": ["'p1@1,1' == 0"][: rng.randint(0, 1)], "tie_break": rng.choice(["any", "presses"])}
    level = Puzzle.from_grid(3, pieces=pieces, quotas=ONCE_EACH, **rules)
    for board in flipkit.random_boards(level, 2, seed=rng.randrange(99)):
        exact, result = flipkit.solve(level, board, backend="sat"), flipkit.solve(level, board)
        assert (result.status, result.cost) == (exact.status, exact.cost)
        assert level.tie_break == "any" or result.presses == exact.presses
        by_beam = solve_by((BEAM,), level, board)
        assert by_beam.status == "unknown" or by_beam.cost == exact.cost
        assert by_beam.status in ("unknown", "optimal" if level.tie_break == "any" else "feasible")


def test_a_failure_is_no_verdict_and_the_memory_limits_the_width(monkeypatch):
    level, _, _ = dropped(4, 12)
    widths, search = [], beam.search
    monkeypatch.setattr(widening.beam, "search", lambda *given: widths.append(given[4]) or search(*given))
    result = solve_by((BEAM,), level, 1, ticks=8000, tuning={"WIDEST_BEAM_BYTES": 200_000})
    assert (result.status, result.bound) == ("unknown", 12)
    assert widths[0] < widths[1] == widths[2] == widths[-1] < 200_000 / 81


def test_a_stop_gives_its_solution_where_the_tie_matters():
    level, board, _ = dropped(1, 16, tie_break="presses")
    result = solve_by("auto", level, board, ticks=3000)
    assert (result.status, result.cost, result.bound) == ("feasible", 16, 16)


def test_any_placing_that_works_is_judged_without_a_search(monkeypatch):
    level, board, presses = dropped(5, 40, SMALL, tie_break="presses")
    exact = flipkit.verify(level, board, presses, exact=True, time_limit=0.01)
    assert exact.status == "unproved" and "before the tie was broken" in exact.reason
    monkeypatch.delattr(solver.Solver, "results")
    assert flipkit.verify(level, board, presses).status == "cheapest"
    assert flipkit.verify(level, board, presses[1:]).status == "wrong"


def test_a_long_tie_is_told_of_once_and_a_short_one_never(caplog):
    level, board, _ = dropped(1, 16, tie_break="presses")
    told, tell = [], standing.telling_once("a remedy")

    def results(puzzle, board):
        limits, on_long_tie = Limits(clock=ticking_clock()), lambda: told.append(tell())
        return solver.Solver(puzzle, "auto", 4500 * TICK, limits, None, on_long_tie).results(
            [board_of(puzzle, board)] * 2
        )

    with caplog.at_level(logging.WARNING, "flipkit"):
        assert [result.status for result in results(flipkit.load("lights-out"), 1)] == ["optimal"] * 2 and not told
        assert [result.status for result in results(level, board)] == ["feasible"] * 2 and len(told) == 2
    assert sum("a remedy gives an answer now" in message for message in caplog.messages) == 1


def test_the_page_takes_the_answer_that_it_has(monkeypatch):
    monkeypatch.setattr(solver, "LONG_TIE", 0)
    monkeypatch.setattr(actions, "TIME_LIMIT", None)
    level, board, _ = dropped(1, 16, tie_break="presses")
    question = {"puzzle": flipkit.export(level, to="yaml"), "board": board}
    answer = actions.answer(actions.solve, PuzzleBuilder(None, is_changed=False), question)
    assert (answer["status"], answer["advice"]) == ("optimal", "")
    assert answer["sentence"] == "Solvable in 16 presses, proved cheapest."
