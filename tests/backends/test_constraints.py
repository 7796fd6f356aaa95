"""Quotas, conditions, avoided boards and pieces, through every back end and job, against a brute force."""

import math
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Cadical153
from support.constraints import games
from support.locks import brute_force, every_board, moves
from support.routes import (
    COMPILED_A_STAR,
    NO_TOOLS,
    able,
    assert_claims_no_more_than_is_true,
    cheapest_by,
    every_level,
    first_solutions,
    solve_by,
)

import flipkit
from flipkit import Puzzle, Unattainable
from flipkit.backends.catalogue import BOARDS, CP_SAT, HALVES, RELAXED, SIEVE, VECTORS
from flipkit.backends.enumerate import distance_table
from flipkit.jobs import generate
from flipkit.model.identity import identity


def routes(puzzle):
    """Every back end that takes the puzzle, and each method that a back end might not choose."""
    methods = [VECTORS, BOARDS, *([HALVES, SIEVE, RELAXED] if puzzle.problem.quotas else [])]
    return able(puzzle) + [(method,) for method in methods if not method.refusal(puzzle.problem)]


@given(games())
def test_every_back_end_matches_brute_force(game):
    assert "enumerate" in able(game.puzzle) and len(able(game.puzzle)) >= 3
    for route in routes(game.puzzle):
        may_give_up = route in ((SIEVE,), (RELAXED,))
        if not may_give_up or solve_by(route, game.puzzle, game.board).status in ("optimal", "unsolvable"):
            assert first_solutions(route, game.puzzle, game.board) == game.solutions(), route


@given(games().filter(lambda game: game.puzzle.problem.ordered))
def test_the_compiled_a_star_matches_brute_force(game):
    assert first_solutions("paths", game.puzzle, game.board, tuning=COMPILED_A_STAR) == game.solutions()


@given(games(), st.integers(0, 30))
def test_sat_and_paths_need_no_tools(game, ticks):
    route = "paths" if game.puzzle.problem.ordered else "sat", game.puzzle, game.board
    assert first_solutions(*route, tuning=NO_TOOLS) == game.solutions()
    assert_claims_no_more_than_is_true(solve_by(*route, ticks=ticks, tuning=NO_TOOLS), game.solutions(most=1))


@given(games().filter(lambda game: game.puzzle.problem.most_cost is not None))
def test_a_table_that_stores_only_what_it_reaches_matches_brute_force(game):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(distance_table, "MOST_BOARDS", 0)
        assert first_solutions((BOARDS,), game.puzzle, game.board) == game.solutions()


@given(games(), st.integers(0, 30))
def test_a_stop_is_never_a_verdict_and_keeps_the_rules(game, ticks):
    expected = game.solutions(most=1)
    for route in routes(game.puzzle):
        result = solve_by(route, game.puzzle, game.board, ticks=ticks)
        assert_claims_no_more_than_is_true(result, expected)
        assert result.presses is None or played(game, result.presses)


def played(game, presses):
    """The board at the end of the presses, or None if they break a rule."""
    position = game.play.first(game.board)
    for move in presses:
        position = position and game.play.after(game.puzzle, position, move)
    return position and game.play.end(position)


@given(games())
def test_the_sentence_says_whether_the_constraints_are_to_blame(game):
    free = game.puzzle.replace(quotas=None, when=None, avoid=None)
    if not game.solutions() and identity(free.problem) != identity(game.puzzle.problem):
        words = "it would have a solution" if brute_force(free, game.board) else "even without"
        for backend in able(game.puzzle):
            assert words in flipkit.explain(flipkit.solve(game.puzzle, game.board, backend=backend))


@given(games(), st.randoms(use_true_random=False))
def test_verify_refuses_just_the_presses_that_break_a_rule(game, rng):
    puzzle = game.puzzle.replace(goal="?")
    presses = rng.choices(moves(puzzle), k=rng.randint(0, 5)) if moves(puzzle) else []
    assert (flipkit.verify(puzzle, game.board, presses).status == "wrong") == (not played(game, presses))
    answer = next((presses for _, presses, _ in game.solutions()), None)
    assert flipkit.verify(game.puzzle, game.board, answer, exact=True).status == "cheapest"


@given(games(boards=20))
def test_analyze_and_generate_match_solving_every_board(game):
    puzzle = game.puzzle
    answers = {board: game.solutions(board, most=2, closest=False) for board in every_board(puzzle)}
    costs = Counter(found[0][0] for found in answers.values() if found)
    analysis = flipkit.analyze(puzzle, distances=True)
    assert analysis.distances == tuple(costs[cost] for cost in range(max(costs, default=-1) + 1))
    assert analysis.solvable == costs.total() and analysis.worst == max(costs, default=None)
    requests = [
        ({}, lambda found: found and found[0][0]),
        ({"par": (2, 4), "unique": True}, lambda found: len(found) == 1 and 2 <= found[0][0] <= 4),
        ({"unsolvable": True}, lambda found: not found),
    ]
    for request, fits in requests:
        assert every_level(puzzle, **request) == [board for board, found in answers.items() if fits(found)], request


@given(games(boards=20).filter(lambda game: game.solutions(closest=False)))
def test_levels_from_walks_can_be_won(game):
    with pytest.MonkeyPatch.context() as patch, suppress(TimeoutError, Unattainable):
        patch.setattr(generate, "table_size", lambda _: math.inf)
        (level,) = flipkit.generate(game.puzzle, seed=0, time_limit=0.1)
        assert game.solutions(tuple(level), closest=False)[0][0] > 0


@given(game=games())
def test_exports_keep_the_puzzle(tmp_path_factory, game):
    for kind in "yaml", "graphml":
        path = tmp_path_factory.getbasetemp() / f"game.{kind}"
        path.write_text(flipkit.export(game.puzzle, game.board, to=kind))
        answer = [list(map(str, result.presses or "-")) for result in flipkit.solve_many(flipkit.load(path), [None])]
        assert answer == [list(map(str, flipkit.solve(game.puzzle, game.board).presses or "-"))]
        assert flipkit.load(path).ordered == game.puzzle.ordered


@given(games().filter(lambda game: not game.puzzle.ordered and not game.puzzle.closest))
def test_clauses_hold_the_quotas(game):
    cost = next((cost for cost, _, _ in game.solutions()), None)
    for most in {max((cost or 0) - 1, 0), cost or 10**9}:
        clauses = CNF(from_string=flipkit.export(game.puzzle, game.board, to="cnf", max_cost=most))
        with Cadical153(bootstrap_with=clauses) as solver:
            assert solver.solve() == (cost is not None and cost <= most)


@pytest.mark.parametrize("backend", ["auto", "enumerate", "paths"])
def test_chinese_rings_take_the_published_presses(backend):
    """OEIS A000975."""
    rings = flipkit.load("chinese-rings")
    costs = [flipkit.solve(rings, [1] * n + [0] * (9 - n), backend=backend).cost for n in range(1, 10)]
    assert costs == [1, 2, 5, 10, 21, 42, 85, 170, 341]


@pytest.mark.parametrize("backend", ["auto", "enumerate", "sat", "integer"])
@pytest.mark.parametrize(("least", "most"), [(40, 40), (41, 90), (700, None)])
def test_large_quotas(backend, least, most):
    quota = {"at_least": least} | ({"at_most": most} if most else {})
    puzzle = Puzzle.from_switches({"a": ["x"], "b": ["y"]}, states=[3, 5], quotas=[quota])
    counts = product(range(1, least + 9, 3), range(2, least + 9, 5))
    a, b = min(((a, b) for a, b in counts if a + b >= least), key=lambda pair: (sum(pair), -pair[0]))
    assert flipkit.solve(puzzle, [2, 3], backend=backend).counts == {"a": a, "b": b}


@pytest.mark.parametrize("most", [5, 60, 130, 400])
def test_the_lattice_keeps_quotas(most):
    effects = {"a": {"x": 7, "y": 1}, "b": {"x": 1, "y": 11}, "c": {"x": 5}}
    dials = Puzzle.from_switches(
        effects, states=101, quotas=[{"switches": ["a", "b"], "at_most": most}, {"at_least": 50}]
    )
    for board in [3, 77], [50, 1]:
        by_lattice, by_vectors = (cheapest_by((method,), dials, board) for method in (CP_SAT, VECTORS))
        assert [result.presses for result in by_lattice] == [result.presses for result in by_vectors]


@given(st.randoms(use_true_random=False))
def test_halves_and_sat_agree_on_pieces_that_are_put_down_once(rng):
    pieces = rng.choices(["x", "xx", "x/x", "x2/.x", "xx/xx", "x.x"], k=rng.randint(1, 7))
    quotas = [{"each": "piece", "exactly": 1}, {"switches": ["p1@1,1", f"p{len(pieces)}@1,1"], "at_most": 1}]
    rules = {
        "states": rng.choice([2, 3, 4, 200]),
        "goal": rng.choice([0, "uniform", [None, 0, 0] * 3]),
        "costs": {"p1": 4},
    }
    rules |= {"tie_break": rng.choice(["presses", "counts"]), "locked": ["p1@2,1"][: rng.randint(0, 1)]}
    level = Puzzle.from_grid(3, pieces=pieces, quotas=quotas[: rng.randint(1, 2)], **rules)
    for board in flipkit.random_boards(level, 2, seed=rng.randrange(99)):
        by_halves = first_solutions((HALVES,), level, board, tuning={"MOST_TAILS": rng.choice([1, 30, 2**22])})
        assert by_halves == first_solutions("sat", level, board)


def test_one_press_in_all_on_long_lines():
    strip = Puzzle.from_grid("1x600", toggles="row", quotas=[{"exactly": 1}])
    assert flipkit.solve(strip, 1).presses == ((1, 1),)


@pytest.mark.parametrize("tuning", [NO_TOOLS, COMPILED_A_STAR], ids=["plain", "compiled"])
def test_paths_finds_avoided_boards_that_span_several_words(tuning):
    lamps = Puzzle.from_switches({i: [i] for i in range(70)}, avoid=[[0, *[None] * 68, 1], [1, 0, *[None] * 67, 0]])
    assert solve_by("paths", lamps, [1, 1, *[0] * 67, 1], tuning=tuning).presses == (69, 0, 1)
