"""The back ends against each other, and against the definition."""

from dataclasses import replace
from functools import partial
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.locks import brute_force
from support.routes import able, first_solutions
from support.strategies import after, boards, cost_of, every_press_list, is_certificate, is_goal, problems, puzzles

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra.cosets import Cosets
from flipkit.backends.catalogue import BACKENDS, ELIMINATION
from flipkit.backends.enumerate.vectors import Vectors
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Stats, first_of
from flipkit.model.check import WrongAnswer


def listed(puzzle, board, backend, most=12):
    results = islice(flipkit.solve_all(puzzle, board, backend=backend), most)
    return [(result.status, result.cost, result.bound, result.presses) for result in results]


@given(problems())
def test_back_ends_agree_where_every_press_can_be_made(problem):
    puzzle, board = problem
    assert listed(puzzle, board, "enumerate") == listed(puzzle, board, "sat") == listed(puzzle, board, "algebra")
    result = flipkit.solve(puzzle, board)
    if result.status == "unsolvable":
        assert is_certificate(puzzle, board, result.certificate)
    else:
        assert is_goal(puzzle, after(puzzle, board, result.presses))
        assert result.cost == result.bound == cost_of(puzzle, result.presses)


@given(problems(vectors=2**10, states=range(2, 7)), st.data())
def test_back_ends_agree_with_every_option_mixed(problem, data):
    puzzle, board = problem
    own_lights = set(puzzle.switches) <= set(puzzle.lights)
    puzzle = puzzle.replace(
        tie_break=None,
        reversible=data.draw(st.booleans() | st.lists(st.sampled_from(puzzle.switches), unique=True)),
        closest=data.draw(st.booleans()),
        lit_only=own_lights and data.draw(st.booleans()),
        ends=data.draw(st.sampled_from(["wrap", "wrap", "stop"])),
    )
    puzzle = puzzle if puzzle.ordered else puzzle.replace(tie_break=problem[0].tie_break)
    assume(puzzle.states ** len(puzzle.lights) <= 2**13)
    expected = brute_force(puzzle, board)
    for backend in able(puzzle):
        assert first_solutions(backend, puzzle, board) == expected, backend


@given(problems(vectors=300))
def test_the_answer_meets_its_definition(problem):
    puzzle, board = problem
    solutions = [presses for presses in every_press_list(puzzle) if is_goal(puzzle, after(puzzle, board, presses))]

    def rank(presses):
        counts = [presses.count(switch) for switch in puzzle.switches]
        order = counts if puzzle.tie_break == "counts" else [puzzle.switches.index(switch) for switch in presses]
        return cost_of(puzzle, presses), order

    assert flipkit.solve(puzzle, board).presses == min(solutions, key=rank, default=None)


@given(st.data())
def test_a_batch_gives_what_single_boards_give(data):
    puzzle = data.draw(puzzles())
    pack = data.draw(st.lists(boards(puzzle), min_size=3, max_size=8))
    assert list(flipkit.solve_many(puzzle, pack)) == [flipkit.solve(puzzle, board) for board in pack]


@given(problems(states=[16, 27, 30, 64, 210, 251, 256], vectors=2**16))
def test_many_states(problem):
    assert listed(*problem, "enumerate") == listed(*problem, "algebra")


def test_sat_takes_256_states():
    puzzle = Puzzle.from_switches({"a": {"x": 6, "y": 1}, "b": {"x": 2, "y": 128}}, states=256, costs={"a": 3})
    assert listed(puzzle, [12, 7], "sat") == listed(puzzle, [12, 7], "enumerate")


@pytest.mark.parametrize("tie_break", ["presses", "counts"])
def test_ties_on_4x4_lights_out(tie_break):
    puzzle = flipkit.load("lights-out", size=4, tie_break=tie_break)
    pack = list(flipkit.generate(puzzle, 25, seed=1))
    assert sum(len(listed(puzzle, board, "enumerate")) > 1 for board in pack) >= 10
    assert {comparison.outcome for comparison in flipkit.crosscheck(puzzle, pack)} == {"agree"}


@pytest.mark.parametrize("backend", ["enumerate", "sat", "algebra", "integer"])
def test_nothing_to_press_and_nothing_to_reach(backend):
    puzzle = Puzzle.from_grid(1, locked=[(1, 1)])
    assert flipkit.solve(puzzle, 0, backend=backend).presses == ()
    assert flipkit.solve(puzzle, 1, backend=backend).status == "unsolvable"
    assert flipkit.solve(puzzle, 1, goal="?", backend=backend).cost == 0


def test_enumerate_takes_2_to_the_25_and_refuses_what_it_cannot_finish():
    assert flipkit.solve(flipkit.load("lights-out"), 1, backend="enumerate").cost == 15
    with pytest.raises(flipkit.PuzzleError, match=r"2\^32 press vectors"):
        flipkit.solve(Puzzle.from_grid(10), 1, backend="enumerate")


def backend_of(method):
    return (replace(ELIMINATION, prepare=lambda problem: partial(method, problem)),)


def last_tie(problem, *arguments):
    yield from reversed(list(Limits().values(Vectors(problem)(*arguments), Stats())))


def presses_nothing(problem, *_):
    yield Outcome("algebra", np.zeros(problem.switches, np.uint8))


def denies(*_):
    yield Outcome("algebra")


def forges_certificate(problem, *_):
    yield Outcome("algebra", certificate=np.ones(problem.lights, np.uint8))


def gives_up(*_):
    raise GaveUp


@pytest.mark.parametrize("wrong", [last_tie, presses_nothing, denies, forges_certificate])
def test_crosscheck_reports_a_wrong_back_end(wrong, run, monkeypatch):
    monkeypatch.setitem(BACKENDS, "sat", backend_of(wrong))
    done = run("crosscheck", "fliptile", "--board", "1001/0110/0110/1001")
    assert done.exit_code == 5
    assert "disagree on 1001/0110/0110/1001" in done.stdout


def test_giving_up_is_not_agreeing(run, monkeypatch):
    monkeypatch.setitem(BACKENDS, "sat", backend_of(gives_up))
    done = run("crosscheck", "pilots", "--board", "+")
    assert (done.exit_code, "sat: gave up" in done.stdout) == (0, True)
    monkeypatch.setitem(BACKENDS, "enumerate", backend_of(gives_up))
    done = run("crosscheck", "pilots", "--board", "+", "--format", "json")
    assert (done.exit_code, '"agree": false' in done.stdout) == (4, True)


@pytest.mark.parametrize("wrong", [presses_nothing, forges_certificate])
def test_a_wrong_answer_is_never_returned(wrong, monkeypatch):
    monkeypatch.setitem(BACKENDS, "algebra", backend_of(wrong))
    with pytest.raises(WrongAnswer):
        flipkit.solve(flipkit.load("lights-out"), 1, backend="algebra")


@pytest.mark.parametrize(("name", "size"), [("alien-tiles", 7), ("arrow-hex", 4), ("lights-out", 25)])
def test_sat_finishes_what_needs_row_reduction(name, size):
    puzzle = flipkit.load(name, size=size)
    (comparison,) = flipkit.crosscheck(puzzle, flipkit.generate(puzzle, seed=1), time_limit=None)
    assert (comparison.outcome, comparison.results["sat"].status) == ("agree", "optimal")


def test_a_batch_is_smaller_where_there_are_more_edges_to_replay():
    def batch(toggles):
        algebra = Cosets(Puzzle.from_grid(9, toggles=toggles, locked=list(product(range(1, 10), repeat=2))).problem)
        Limits().run(first_of(algebra(np.zeros(81, np.uint8), Best(), Limits())))
        return algebra.bulk().most

    assert 2 * batch("self+adjacent+diagonal+knight") < batch("self")
