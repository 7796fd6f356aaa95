"""A back end of the user's own, and what it needs from a Puzzle."""

import json
import random
from itertools import chain, repeat

import numpy as np
import pytest
from hypothesis import given
from support.constraints import games
from support.locks import locks
from support.routes import first_solutions

import flipkit
from flipkit import Backend, Backward, Puzzle, PuzzleError
from flipkit.model.rulebook import RULE_TESTS

PAIR = Puzzle.from_grid("1x2")


def yielding(solutions, **attributes):
    return type("Mine", (Backend,), {"name": "mine", "solutions": lambda *_: iter(solutions)} | attributes)()


@given(locks() | games().map(lambda game: (game.puzzle, game.board)))
def test_the_tie_is_broken_as_by_the_built_in_back_ends(case):
    puzzle, board = case[0].replace(tie_break=None) if case[0].tie_break == "any" else case[0], case[1]
    expected = first_solutions("enumerate", puzzle, board)
    shuffled = [presses for _, presses, _ in expected] * 2
    random.Random(1).shuffle(shuffled)
    results = flipkit.solve_all(puzzle, board, backend=yielding(shuffled, proves=True, handles=set(RULE_TESTS)))
    assert [(result.cost, result.presses, result.missed) for result in results] == expected


@pytest.mark.parametrize("presses", [[(1, 2)], ["1,2"], {(1, 2): 1, (1, 1): 0}, "1\n1,2", iter([(1, 2)])])
def test_a_solution_comes_in_any_form_that_verify_takes(presses):
    assert flipkit.solve(PAIR, "11", backend=yielding([None, presses], proves=True)).presses == ((1, 2),)


@pytest.mark.parametrize("tie_break", ["presses", "any"])
def test_one_that_proves_nothing_claims_nothing(tie_break):
    found = [[(1, 2)] * 3, [(1, 2)], [(1, 1)], [(1, 2)]]
    result = flipkit.solve(PAIR.replace(tie_break=tie_break), "11", backend=yielding(found))
    assert (result.status, result.presses, result.backend) == ("feasible", ((1, 1),), "mine")
    assert "mine, which proves nothing" in flipkit.explain(result, working=True)
    assert flipkit.solve(PAIR, "10", backend=yielding([])).status == "unknown"
    assert flipkit.solve(PAIR, "10", backend=yielding([], proves=True)).status == "unsolvable"


def test_a_time_limit_stops_it_and_lets_it_clean_up():
    ended = []

    def endless(*_):
        try:
            yield from chain([[(1, 2)]], repeat(None))
        finally:
            ended.append(True)

    result = flipkit.solve(
        PAIR, "11", backend=type("Mine", (Backend,), {"solutions": endless, "proves": True})(), time_limit=0.1
    )
    assert (result.status, result.cost, result.backend, ended) == ("feasible", 1, "Mine", [True])


@pytest.mark.parametrize(
    ("changes", "board", "solutions", "cause"),
    [
        ({}, "11", [[]], "do not reach the goal"),
        ({}, "11", [[(9, 9)]], "9,9"),
        ({}, "11", ["impossible"], "holds no presses"),
        ({}, "00", [], "no presses"),
        ({}, "00", [[(1, 1), (1, 2)]], "no presses"),
        ({"locked": [(1, 1)]}, "11", [[(1, 1)]], "it is locked"),
        ({"quotas": [{"at_least": 2}]}, "11", [[(1, 1)]], "1 press short"),
        ({"closest": True}, "10", [], "no closest board"),
    ],
)
def test_a_false_claim_is_the_back_ends_fault(changes, board, solutions, cause):
    puzzle, liar = PAIR.replace(**changes), yielding(solutions, proves=True, handles=set(RULE_TESTS))
    with pytest.raises(PuzzleError, match=f"back end mine .*{cause}"):
        flipkit.solve(puzzle, board, backend=liar)
    (comparison,) = flipkit.crosscheck(puzzle, [board], backends=["sat", liar])
    assert (comparison.outcome, list(comparison.faulty)) == ("disagree", ["mine"])


def test_its_own_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        flipkit.solve(PAIR, "11", backend=yielding(map(divmod, [1], [0])))


@pytest.mark.parametrize(
    ("backend", "cause"),
    [
        (type(yielding([])), r"write Mine\(\)"),
        (object(), "subclass flipkit.Backend"),
        (yielding([], name="sat"), "a name of its own"),
        (yielding([], name='a"b'), "a name of its own"),
        (yielding([], proves="no"), "True or False"),
        (yielding([], handles={"cost"}), "did you mean 'costs'"),
        (yielding([], handles="costs"), "handles"),
        (type("Mine", (Backend,), {"solutions": lambda *_: None})(), "must yield"),
    ],
)
def test_a_back_end_that_is_badly_made_is_refused(backend, cause):
    with pytest.raises(PuzzleError, match=cause):
        flipkit.solve(PAIR, "11", backend=backend)


def test_two_back_ends_of_one_name_are_refused():
    with pytest.raises(PuzzleError, match="two back ends are named mine"):
        flipkit.crosscheck(PAIR, ["11"], backends=["sat", yielding([]), yielding([])])


@pytest.mark.parametrize(
    ("rule", "changes"),
    {
        "costs": {"costs": {(1, 1): 2}},
        "locked": {"locked": [(1, 1)]},
        "reversible": {"reversible": True},
        "ends": {"ends": "stop"},
        "lit-only": {"lit_only": True},
        "when": {"when": {(1, 1): {(1, 2): 1}}},
        "avoid": {"avoid": ["10"]},
        "quotas": {"quotas": [{"at_most": 1}]},
        "closest": {"closest": True},
        "mixed-states": {"states": [2, 3]},
        "any-state": {"goal": "0?"},
        "uniform": {"goal": "uniform"},
    }.items(),
)
def test_a_rule_that_it_does_not_handle_is_refused(rule, changes):
    puzzle = PAIR.replace(**changes)
    assert puzzle.rules == {rule}
    with pytest.raises(PuzzleError, match=f"mine cannot take this puzzle: it does not handle '{rule}'"):
        flipkit.solve(puzzle, "11", backend=yielding([]))
    assert flipkit.solve(puzzle, "11", backend=yielding([], handles={rule})).backend == "mine"


def test_settings_that_change_nothing_are_no_rules():
    assert PAIR.replace(costs={(1, 1): 1}, locked=[], ends="wrap", tie_break="counts", goal="11").rules == set()


def test_an_installed_back_end_has_a_name_in_every_command(run, folder, monkeypatch):
    (folder / "pack-1.0.dist-info").mkdir()
    files = {
        "pack-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: pack\nVersion: 1.0\n",
        "pack-1.0.dist-info/entry_points.txt": "[flipkit.backends]\ncentre = own_pack:Centre\nbroken = own_pack:Gone\n",
        "own_pack.py": "import flipkit\nclass Centre(flipkit.Backend):\n"
        "    proves = True\n    def solutions(self, *_): yield ['2,2']\n",
    }
    monkeypatch.syspath_prepend(folder)
    asked = "lights-out", "--size", "3", "--board", "010/111/010"
    solved = run("solve", *asked, "--backend", "centre", "--format", "json", files=files)
    assert json.loads(solved.stdout)["backend"] == "centre"
    assert run("explain", *asked, "--backend", "centre").exit_code == 0
    assert "agree (sat: cost 1, centre: cost 1)" in run("crosscheck", *asked, "--backends", "sat,centre").stdout
    assert "paths, broken, centre" in run("solve", *asked, "--backend", "none").stderr
    assert "cannot be loaded from own_pack:Gone" in run("solve", *asked, "--backend", "broken").stderr


def test_play_makes_presses_or_says_which_cannot_be_made():
    dials = Puzzle.from_switches({"a": {"x": 2}, "b": ["x", "y"]}, states=5, reversible=["b"])
    assert [tuple(dials.play(0, presses)) for presses in (["a", Backward("b")], {"a": 1, "b": -1})] == [(1, 4)] * 2
    for changes, cause in [({"ends": "stop"}, "press 3, of a, as .* past its end"), ({"locked": ["a"]}, "is locked")]:
        with pytest.raises(PuzzleError, match=cause):
            dials.replace(**changes).play(0, ["a"] * 3)
    assert sum(Puzzle.from_grid(400, toggles="row").play(0, [(1, 1)])) == 400  # its edges are too many to list


@given(locks())
def test_the_matrix_makes_the_same_steps(lock):
    puzzle = lock[0]
    steps = [[puzzle.graph[s].get(light, {"step": 0})["step"] for s in puzzle.switches] for light in puzzle.lights]
    assert puzzle.matrix.tolist() == steps and not puzzle.matrix.flags.writeable
    assert np.array_equal(Puzzle.from_matrix(puzzle.matrix, states=puzzle.states).matrix, puzzle.matrix)


def test_a_vast_matrix_is_refused():
    with pytest.raises(PuzzleError, match="100,000,000"):
        Puzzle.from_grid(101).matrix  # noqa: B018
