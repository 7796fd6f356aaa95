"""Requirements and functions, through every back end and job, against a brute force."""

import random
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Cadical153
from support import constraints
from support.locks import every_board
from support.requirements import games
from support.routes import able, assert_claims_no_more_than_is_true, every_level, first_solutions, solve_by

import flipkit
from flipkit import Puzzle, PuzzleError, Unattainable
from flipkit.backends.catalogue import HALVES, RELAXED, SIEVE
from flipkit.jobs import generate
from flipkit.model.puzzle import midway

PAIR = Puzzle.from_switches({"a": ["x"], "b": ["x"]})


def apart(side):
    cells = [(r, c) for r in range(1, side + 1) for c in range(1, side + 1)]
    pairs = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if max(b) <= side]
    return Puzzle.from_grid(side, require=[f"not ('{a[0]},{a[1]}' and '{b[0]},{b[1]}')" for a, b in pairs])


@given(games())
def test_every_back_end_matches_brute_force(game):
    expected = game.solutions()
    assert able(game.puzzle) == ["auto", "enumerate", "sat", *([] if game.functions else ["integer"])]
    for backend in able(game.puzzle):
        assert first_solutions(backend, game.puzzle, game.board) == expected, backend
    for method in HALVES, SIEVE, RELAXED:
        applies = not method.refusal(game.puzzle.problem)
        if applies and solve_by((method,), game.puzzle, game.board).status in ("optimal", "unsolvable"):
            assert first_solutions((method,), game.puzzle, game.board) == expected, method.name


@given(games(), st.integers(0, 30))
def test_a_stop_is_never_a_verdict(game, ticks):
    for backend in able(game.puzzle):
        result = solve_by(backend, game.puzzle, game.board, ticks=ticks)
        assert_claims_no_more_than_is_true(result, game.solutions(most=1))


@given(games(), st.randoms(use_true_random=False))
def test_verify_takes_just_the_allowed_presses(game, rng):
    puzzle = game.puzzle.replace(closest=False, quotas=None)
    game = game._replace(puzzle=puzzle, play=constraints.ConstrainedPlay(puzzle))
    allowed = list(game.vectors())
    free = list(game._replace(texts=[], functions=[]).vectors())
    best = game.solutions(most=99, vectors=allowed)
    working = [presses for presses in free if game.solutions(vectors=[presses])]
    for presses in rng.sample(working, min(4, len(working))):
        expected = "wrong" if presses not in allowed else "cheapest" if presses in [b[1] for b in best] else "costly"
        assert len(best) == 99 or flipkit.verify(puzzle, game.board, list(presses)).status == expected


@given(games(boards=20))
def test_analyze_and_generate_keep_them(game):
    pars = game.pars()
    analysis = flipkit.analyze(game.puzzle, worst=True)
    assert (analysis.solvable, analysis.worst) == (len(pars), max(pars.values(), default=None))
    assert every_level(game.puzzle) == sorted(board for board, par in pars.items() if par)
    assert every_level(game.puzzle, unsolvable=True) == sorted(set(every_board(game.puzzle)) - set(pars))


@given(games(boards=20))
def test_levels_from_walks_keep_them(game):
    levels = {board for board, par in game.pars().items() if par}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(generate, "table_size", lambda _: float("inf"))
        try:
            made = list(flipkit.generate(game.puzzle, seed=1, time_limit=0.1))
        except Unattainable:
            assert not levels
        except TimeoutError:
            pass
        else:
            assert tuple(made[0]) in levels


@given(games().filter(lambda game: not game.functions))
def test_exports_hold_them(tmp_path_factory, game):
    puzzle = game.puzzle.replace(closest=False)
    expected = game._replace(puzzle=puzzle).solutions(most=1)
    cost = expected[0][0] if expected else None
    for to in "yaml", "graphml":
        (path := tmp_path_factory.mktemp("export") / f"p.{to}").write_text(flipkit.export(puzzle, to=to))
        assert flipkit.solve(flipkit.load(path), game.board).cost == cost
    with Cadical153(bootstrap_with=CNF(from_string=flipkit.export(puzzle, game.board, to="cnf"))) as solver:
        assert solver.solve() == bool(expected)
    if expected:
        with RC2(WCNF(from_string=flipkit.export(puzzle, game.board, to="wcnf"))) as solver:
            assert solver.compute() is not None and solver.cost == cost


@given(games().filter(lambda game: not game.puzzle.quotas and game.puzzle.ends == "wrap"), st.integers(0, 2**32))
def test_the_rest_of_a_game_counts_the_presses_so_far(game, seed):
    puzzle = game.puzzle.replace(closest=False)
    move = random.Random(seed).choice(puzzle.problem.moves or [None])
    if move is None or puzzle.reversible or not puzzle.problem.requirements.names(move):
        return
    switch = puzzle.switches[move]
    expected = game._replace(puzzle=puzzle).solutions(vectors=[each for each in game.vectors() if switch in each])
    for backend in able(puzzle):
        rest = flipkit.solve(midway(puzzle, [(move, 1)]), puzzle.play(game.board, [switch]), backend=backend)
        assert rest.cost == (expected[0][0] - puzzle.costs[switch] if expected else None), backend


@given(constraints.games().filter(lambda game: game.play.when or game.play.avoid))
def test_functions_of_the_board_do_as_the_rules_that_they_stand_for(game):
    def allows(conditions):
        return lambda at: any(all(at[light] in states for light, states in each.items()) for each in conditions)

    when = {name: allows(each) if len(each) > 1 else [*each, allows([])] for name, each in game.play.when.items()}
    puzzle = game.puzzle.replace(when=when, avoid=[lambda at: game.play.is_avoided(at.values())])
    assert able(puzzle) == ["auto", "enumerate", "paths"]
    for backend in able(puzzle):
        assert first_solutions(backend, puzzle, game.board) == game.solutions(), backend
    assert flipkit.analyze(puzzle, worst=True).worst == flipkit.analyze(game.puzzle, worst=True).worst
    assert every_level(puzzle) == every_level(game.puzzle)
    assert flipkit.explain(flipkit.solve(puzzle, game.board), working=True)


@pytest.mark.parametrize("key", ["require", "avoid", "when"])
def test_a_function_is_never_exported_and_its_error_is_not_lost(key):
    def broken(_):
        raise LookupError("mine")

    puzzle = PAIR.replace(**{key: {"a": broken} if key == "when" else [broken]})
    for to in "yaml", "graphml", "cnf", "wcnf":
        with pytest.raises(PuzzleError, match="Python function"):
            flipkit.export(puzzle, 1, to=to)
    jobs = [
        *(lambda backend=backend: flipkit.solve(puzzle, 1, backend=backend) for backend in able(puzzle)),
        lambda: flipkit.verify(puzzle, 1, ["a"]),
        lambda: flipkit.analyze(puzzle),
        lambda: list(flipkit.generate(puzzle)),
        lambda: list(flipkit.crosscheck(puzzle, [1])),
    ]
    for job in jobs:
        with pytest.raises(LookupError, match="mine"):
            job()


@pytest.mark.parametrize("backend", ["auto", "sat", "integer"])
def test_no_two_presses_side_by_side(backend):
    puzzle = apart(9)
    presses = tuple(cell for cell in puzzle.switches if sum(cell) % 2 == 0)
    assert flipkit.solve(puzzle, puzzle.play(0, presses), backend=backend).presses == presses


def test_the_boards_of_presses_apart_are_counted():
    """Lights Out has one solution on 3x3, so these are the grid's independent sets: OEIS A006506."""
    assert flipkit.analyze(flipkit.load("lights-out-apart")).solvable == 63


def test_large_levels_meet_a_requirement_that_no_walk_would():
    total = " + ".join(f"'{r},{c}'" for r in range(1, 9) for c in range(1, 9))
    puzzle = apart(8).replace(require=[*apart(8).require, f"{total} == 20"])
    assert Counter(r.cost for r in flipkit.solve_many(puzzle, flipkit.generate(puzzle, 3, seed=1))) == {20: 3}
    assert flipkit.solve(puzzle, *islice(flipkit.random_boards(puzzle, 1, seed=1), 1)).cost == 20
    with pytest.raises(Unattainable):
        list(flipkit.generate(puzzle.replace(require=["'1,1' > 1"])))


@pytest.mark.parametrize(("require", "levels"), [(apart(3).require, 19), (["'1,1' == 0"], 143), ([lambda _: 1], 511)])
def test_only_symmetries_that_keep_them_make_look_alikes(require, levels):
    assert len(every_level(Puzzle.from_grid(3, require=require), up_to_symmetry=True)) == levels


@pytest.mark.parametrize("backend", ["auto", "enumerate", "sat", "integer"])
def test_a_named_switch_may_go_the_long_way_round_but_no_further(backend):
    dial = Puzzle.from_switches({"a": ["x"]}, states=360, reversible=True)
    assert flipkit.solve(dial.replace(require=["a < 0"]), [359], backend=backend).counts == {"a": -359}
    assert flipkit.solve(dial.replace(require=["a != 0"]), [0], backend=backend).status == "unsolvable"
    assert "at most 359 presses" in flipkit.verify(dial.replace(require=["a != 0"]), [0], {"a": 360}).reason


def test_numbers_beyond_64_bits_are_exact():
    huge = "1000000*" * 5
    puzzle = PAIR.replace(require=[f"{huge}a + 1 != {huge}1 + b"])
    assert able(puzzle) == ["auto", "enumerate", "sat"]
    assert [flipkit.solve(puzzle, 1, backend=name).presses for name in able(puzzle)] == [("a",)] * 3


def test_an_unsolvable_board_says_that_the_requirements_are_why():
    result = flipkit.solve(PAIR.replace(require=["a == b"]), 1)
    assert "Without the requirements, it would have a solution" in flipkit.explain(result)
    assert "must meet the requirement a == b" in flipkit.explain(result, working=True)
