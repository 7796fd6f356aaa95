"""Each method alone, on puzzles small enough for `enumerate`."""

import random
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from support.routes import ROUTES, cheapest_by, solve_by, tuned, wide_problems
from support.strategies import after, is_certificate, problems

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra import chase, reduction
from flipkit.backends.algebra.part import decide
from flipkit.backends.algebra.search.fold import tasks as fold_tasks
from flipkit.backends.catalogue import ELIMINATION


def answers(puzzle, board, route="algebra", **options):
    """The status, cost and presses of the cheapest solutions that a route finds."""
    return [(result.status, result.cost, result.presses) for result in cheapest_by(route, puzzle, board, **options)]


@pytest.mark.parametrize("route", [route for route in ROUTES if route != "enumerate"])
@settings(max_examples=settings().max_examples // 2)
@given(problem=wide_problems() | problems(), ties=st.sampled_from([1, 2, 2048]), threads=st.integers(1, 4))
def test_every_route_matches_enumerate(route, problem, ties, threads):
    expected = answers(*problem, route="enumerate")
    assert answers(*problem, route, threads=threads, tuning={"MOST_TIES": ties}) == expected


@pytest.mark.parametrize(("states", "cost"), [(2, 1000), (256, 1000)])
def test_fold_holds_sums_past_16_bits(states, cost):
    effects = {j: [j, j + 1] for j in range(99)} | {99: {99: 1, 0: 1}}
    puzzle = Puzzle.from_switches(effects, states=states, costs=dict.fromkeys(effects, cost))
    (board,) = flipkit.generate(puzzle, seed=1)
    expected = answers(puzzle, board)
    for route in "fold", "kernel":
        assert answers(puzzle, board, route) == expected


def span(patterns, k):
    """Every sum of multiples of the patterns mod k, by brute force."""
    return {tuple(np.array(times, int) @ patterns % k) for times in product(range(k), repeat=len(patterns))}


@example(k=6, rows=[(2, 0), (4, 0), (3, 0)])  # the second row vanishes before Euclid's last round
@given(k=st.sampled_from([2, 4, 6, 10, 12]), rows=st.lists(st.tuples(*[st.integers(0, 11)] * 2), max_size=3))
def test_a_decision_splits_the_group_and_leaves_no_empty_pattern(k, rows):
    patterns = np.array([row for row in np.array(rows, int) % k if row.any()], np.uint8).reshape(-1, 2)
    assume(patterns[:, 0].any())
    lead, radix, rest = decide(patterns, patterns[:, 0], k)
    assert rest.any(axis=1).all() and not rest[:, 0].any()
    counted = [tuple((times * lead.astype(int) + other) % k) for times in range(radix) for other in span(rest, k)]
    assert sorted(counted) == sorted(span(patterns, k))


@pytest.mark.parametrize("dear", [1, 1000])
def test_transform_leaves_match_enumerate(dear):
    rng = random.Random(dear)
    for tie_break in ["presses", "counts"] * 3:
        effects = {j: rng.sample(range(7), 3) for j in range(25)}
        costs = {j: rng.choice([dear, (dear + 1) // 2]) for j in effects}
        puzzle = Puzzle.from_switches(effects, lights=range(7), costs=costs, tie_break=tie_break)
        board = after(puzzle, [0] * 7, rng.sample(range(25), 9))
        expected = answers(puzzle, board, route="enumerate")
        for depth in 0, 6, 9, 12:
            with patch.object(fold_tasks, "_leaf_depth", lambda levels, at=depth: at if at < len(levels) - 1 else 0):
                assert answers(puzzle, board, "kernel", tuning={"MOST_TIES": 3}) == expected


def test_the_answer_is_the_same_on_any_thread_count():
    puzzle = Puzzle.from_grid(15, toggles="row+column")
    (board,) = flipkit.generate(puzzle, seed=5)
    expected = answers(puzzle, board)
    tuning = {"SUBTREES_A_TASK": 32, "TASK_WORK": 2**22}
    assert [answers(puzzle, board, "kernel", threads=threads, tuning=tuning) for threads in (1, 2, 5)] == [expected] * 3


def test_astronomically_many_ties():
    puzzle = Puzzle.from_grid(30, toggles="row")
    assert flipkit.solve(puzzle, 1).presses == tuple((row, 1) for row in range(1, 31))
    puzzle = Puzzle.from_grid(13, toggles="row+column")
    diagonal = after(puzzle, [0] * 169, [(place, place) for place in range(1, 14)])
    assert flipkit.solve(puzzle, 1).presses == tuple((1, column) for column in range(1, 14))
    assert flipkit.solve(puzzle, diagonal).cost == 13


@given(problems())
def test_the_chase_matches_dense_elimination(problem):
    puzzle, board = problem
    expected, factors = answers(puzzle, board), flipkit.analyze(puzzle).invariant_factors
    tuning = {"DENSE_ELIMINATION_RATE": 1e-9}  # so slow that even a tiny system is chased
    with patch.object(chase, "MOST_BYTES", 1):
        assert answers(puzzle, board, (ELIMINATION,), tuning=tuning) == expected
        with tuned(**tuning):
            assert flipkit.analyze(puzzle).invariant_factors == factors
        if certificate := solve_by((ELIMINATION,), puzzle, board, tuning=tuning).certificate:
            assert is_certificate(puzzle, board, certificate)


@pytest.mark.parametrize("route", ["listing", "sets"])
def test_sums_tell_apart_dear_solutions_that_differ_by_little(route):
    """The quiet pattern is every switch, and the two best solutions cost over 2^24 and differ by one part in 10^5."""
    effects = {j: {j: 1, (j + 1) % 300: -1} for j in range(300)}
    puzzle = Puzzle.from_switches(effects, states=256, costs=dict.fromkeys(effects, 1000) | {0: 999})
    board = after(puzzle, [0] * 300, [j for j in range(150) for _ in range(128)])
    assert [cost for _, cost, _ in answers(puzzle, board, route)] == [150 * 128 * 1000 - 128]


@settings(max_examples=settings().max_examples // 3)
@given(problems(vectors=2**10).filter(lambda problem: problem[0].problem.wiring.lines))
def test_hubs_match_listed_edges(problem):
    puzzle, board = problem
    expected, analysis = answers(puzzle, board, route="enumerate"), flipkit.analyze(puzzle)
    nearest = answers(puzzle.replace(closest=True), board, route="enumerate")
    with patch.object(reduction, "HUBS_FROM", 0):
        assert answers(puzzle, board) == expected and flipkit.analyze(puzzle) == analysis
        assert answers(puzzle.replace(closest=True), board) == nearest
        if certificate := flipkit.solve(puzzle, board).certificate:
            assert is_certificate(puzzle, board, certificate)


def test_lines_do_not_count_towards_the_limit_on_edges():
    rows = Puzzle.from_grid(400, toggles="row")
    assert flipkit.solve(rows, 1).presses == tuple((row, 1) for row in range(1, 401))
    assert flipkit.solve(rows, [1] + [0] * (400**2 - 1)).certificate == {(1, 1): 1, (1, 2): 1}
    with pytest.raises(flipkit.PuzzleError, match="50,000,000"):
        rows.graph  # noqa: B018


def test_buckets_match_cp_sat_on_a_grid_with_free_lights():
    rng = random.Random(3)
    puzzle = Puzzle.from_grid(12, goal=[rng.choice([0, None]) for _ in range(144)])
    assert answers(puzzle, 1, "buckets", most=5) == answers(puzzle, 1, "integer", most=5)
