"""Every rule of play, through every back end and job, against a brute force."""

import math
import random
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Cadical153
from support.locks import brute_force, every_board, locks, missed, pressed, sizes
from support.routes import (
    COMPILED_A_STAR,
    NO_TOOLS,
    SEARCHES,
    able,
    assert_claims_no_more_than_is_true,
    every_level,
    first_solutions,
    solve_by,
)

import flipkit
from flipkit import Backward, Puzzle, PuzzleError, Unattainable
from flipkit.backends.catalogue import BACKENDS
from flipkit.backends.paths import compiled_a_star
from flipkit.jobs import generate

SLIDERS = flipkit.load("sliders")
STEPS = "c' a' b c' a' c' a' c' a' c' c' c' d d d"


@given(locks())
def test_every_back_end_matches_brute_force(lock):
    expected = brute_force(*lock)
    assert len(able(lock[0])) >= 3
    for backend in able(lock[0]):
        assert first_solutions(backend, *lock) == expected, backend
    for method in BACKENDS["enumerate"]:
        assert method.refusal(lock[0].problem) or first_solutions((method,), *lock) == expected


@given(locks())
def test_sat_and_paths_need_no_tools(lock):
    backend = "paths" if lock[0].problem.ordered else "sat"
    assert first_solutions(backend, *lock, tuning=NO_TOOLS) == brute_force(*lock)


@given(locks().filter(lambda lock: lock[0].problem.ordered))
def test_the_compiled_a_star_matches_brute_force(lock):
    assert first_solutions("paths", *lock, tuning=COMPILED_A_STAR) == brute_force(*lock)


@given(st.integers(0, 2**32), st.sampled_from([0, 2**15]), st.sampled_from(["presses", "counts"]))
def test_counters_match_enumeration_with_and_without_cp_sat(seed, most_free, tie_break):
    rng = random.Random(seed)
    signs = [rng.choice([1, -1]) for _ in range(rng.randint(1, 4))]
    steps = [[sign * rng.choice([0, 1, 1, 2]) for _ in range(5)] for sign in signs]
    costs = {switch: rng.randint(1, 2) for switch in range(5)}
    board, goal = ([rng.randrange(9) for _ in signs] for _ in range(2))
    puzzle = Puzzle.from_matrix(steps, states=9, ends="stop", goal=goal, costs=costs, tie_break=tie_break)
    found = first_solutions("integer", puzzle, board, tuning={"MOST_FREE_COUNTS": most_free})
    assert found == first_solutions("enumerate", puzzle, board)


@given(locks().filter(lambda lock: "algebra" in able(lock[0])), st.sampled_from(list(SEARCHES)))
def test_every_search_matches_brute_force(lock, route):
    assert first_solutions(route, *lock, tuning={"MOST_TIES": 2}) == brute_force(*lock)


@given(locks(), st.integers(0, 30))
def test_a_stop_is_never_a_verdict(lock, ticks):
    expected = brute_force(*lock, most=1)
    for backend in able(lock[0]):
        assert_claims_no_more_than_is_true(solve_by(backend, *lock, ticks=ticks), expected)


@given(locks())
def test_a_certificate_holds_for_unequal_states(lock):
    puzzle, board = lock
    result, k = flipkit.solve(*lock), math.lcm(*sizes(puzzle))
    if result.status == "unsolvable" and "algebra" in able(puzzle):
        weights = [result.certificate.get(light, 0) for light in puzzle.lights]
        ends = [end for end in every_board(puzzle) if not missed(puzzle, end)]
        assert all(weight * size % k == 0 for weight, size in zip(weights, sizes(puzzle), strict=True))
        assert all(sum(w * (a - b) for w, a, b in zip(weights, board, end, strict=True)) % k for end in ends)
    assert flipkit.explain(result).endswith(".") and flipkit.draw(result).startswith("<svg")


@given(locks(boards=40))
def test_analyze_and_generate_match_solving_every_board(lock):
    puzzle, exact = lock[0], lock[0].replace(closest=False)
    answers = {board: brute_force(exact, board, most=2) for board in every_board(puzzle)}
    costs = Counter(found[0][0] for found in answers.values() if found)
    analysis = flipkit.analyze(puzzle, distances=True)
    assert analysis.distances == tuple(costs[cost] for cost in range(max(costs) + 1))
    assert analysis.solvable == flipkit.analyze(puzzle).solvable == costs.total()
    assert answers[tuple(analysis.hardest)][0][0] == max(costs)
    requests = [
        ({"par": (2, 1500)}, lambda found: found and 2 <= found[0][0] <= 1500),
        ({"unique": True}, lambda found: len(found) == 1 and found[0][0]),
        ({"unsolvable": True}, lambda found: not found),
    ]
    for request, fits in requests:
        assert every_level(puzzle, **request) == [board for board, found in answers.items() if fits(found)], request


@given(locks(boards=40).filter(lambda lock: lock[0].problem.linear))
def test_quiet_patterns_are_quiet_and_generate_them_all(lock):
    puzzle, analysis = lock[0], flipkit.analyze(lock[0])
    for order, pattern in zip(analysis.invariant_factors, analysis.patterns, strict=True):
        board = zero = (0,) * len(puzzle.lights)
        for switch in Counter(pattern).elements():
            board = pressed(puzzle, board, switch)
        assert board == zero and order > 1 and pattern
    periods = [p for s, p in zip(puzzle.switches, puzzle.problem.periods, strict=True) if s not in puzzle.locked]
    assert analysis.quiet * flipkit.analyze(puzzle.replace(goal=0)).solvable == math.prod(periods)
    assert analysis.quiet == math.prod(analysis.invariant_factors)


@given(lock=locks())
def test_answers_verify_and_exports_keep_the_puzzle(tmp_path_factory, lock):
    puzzle, board = lock
    result = flipkit.solve(*lock)
    assert flipkit.verify(*lock, result.presses, exact=True).status == "cheapest"
    for _, presses, _ in brute_force(*lock)[1:]:
        assert flipkit.verify(*lock, presses, exact=True).status == "tie"
    path = tmp_path_factory.getbasetemp() / "lock.graphml"
    path.write_text(flipkit.export(*lock, to="graphml"))
    again = flipkit.solve(flipkit.load(path))
    assert (again.cost, list(map(str, again.presses or ()))) == (result.cost, list(map(str, result.presses or ())))
    if puzzle.ordered or puzzle.closest:
        with pytest.raises(PuzzleError, match=r"order|closest"):
            flipkit.export(*lock, to="cnf")
        return
    for most in {max((result.cost or 0) - 1, 0), result.cost or 10**9}:
        with Cadical153(
            bootstrap_with=CNF(from_string=flipkit.export(puzzle, board, to="cnf", max_cost=most))
        ) as solver:
            assert solver.solve() == (result.cost is not None and result.cost <= most)


def test_levels_beyond_the_table_are_found_by_walks(monkeypatch):
    monkeypatch.setattr(generate, "table_size", lambda _: math.inf)
    counters = Puzzle.from_switches({"a": ["x", "y"], "b": ["y"]}, states=30, ends="stop", goal=[20, 29])
    for puzzle in SLIDERS, counters, flipkit.load("geared-lock"):
        levels = flipkit.generate(puzzle, 3, seed=1, par=(6, 7))
        assert {result.cost for result in flipkit.solve_many(puzzle, levels)} <= {6, 7}
        assert {r.status for r in flipkit.solve_many(puzzle, flipkit.generate(puzzle, 3, seed=1))} == {"optimal"}
    assert flipkit.solve(counters, *flipkit.generate(counters, seed=1, unsolvable=True)).status == "unsolvable"


@pytest.mark.parametrize(("tie_break", "press"), [("presses", "a"), ("counts", Backward("a"))])
def test_half_a_turn(tie_break, press):
    dial = Puzzle.from_switches({"a": ["x"]}, states=4, reversible=True, tie_break=tie_break)
    assert flipkit.solve(dial, [2]).presses == (press, press)
    assert flipkit.solve(dial, [1]).counts == {"a": -1}


@pytest.mark.parametrize("backend", ["auto", "enumerate", "sat", "integer"])
def test_the_most_states(backend):
    dial = Puzzle.from_switches({"a": {"x": 40001}, "b": {"x": 257}}, states=65536, reversible=["a"])
    pairs = ((a, b) for a, b in product(range(-30, 30), range(30)) if (15550 + 40001 * a + 257 * b) % 65536 == 0)
    assert tuple(flipkit.solve(dial, [15550], backend=backend).counts.values()) == min(
        pairs, key=lambda p: abs(p[0]) + p[1]
    )


def test_verify_names_the_first_press_that_cannot_be_made():
    verdict = flipkit.verify(SLIDERS, "6 5 6 0", ["d", "a"])
    assert (verdict.status, str(verdict.leaves)) == ("wrong", "6 4 6 1") and "press 2, of a," in verdict.reason
    assert "light is off" in flipkit.verify(flipkit.load("lights-out-lit"), 0, [(1, 1)]).reason


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("missed 1\n0", "cheapest"),
        ("0", "cheapest"),
        ("missed 2\n0", "wrong"),
        ("1\n1 3", "wrong"),
        ("impossible", "wrong"),
    ],
)
def test_verify_closest(answer, status):
    assert flipkit.verify(flipkit.load("lights-out", closest=True), "10000" + "/00000" * 4, answer).status == status


def test_a_full_memory_is_a_bound_and_no_verdict(monkeypatch):
    monkeypatch.setattr(compiled_a_star, "MOST_BYTES", 2**11)
    puzzle = flipkit.load("lights-out-lit", size=4, toggles="row+column")
    result = solve_by("paths", puzzle, "1011/0110/1100/0111", tuning=COMPILED_A_STAR)
    assert result.status == "unknown" and result.bound > 0 and "memory" in flipkit.explain(result)


def test_an_impossible_lock_says_how_that_was_proved():
    jammed = Puzzle.from_switches({"a": {"x": 2}, "b": {"x": -3}}, states=4, ends="stop", goal=1)
    assert "trying all 2 reachable boards" in flipkit.explain(flipkit.solve(jammed, [0], backend="paths"))
    assert flipkit.solve(flipkit.load("lights-out-lit"), "10000" + "/00000" * 4).certificate


def test_outputs_keep_the_order_and_show_backward_presses_and_misses(run):
    sliders = "solve", "sliders", "--board", "6 5 6 0"
    assert run(*sliders).stdout.split() == ["15", *STEPS.split()]
    assert '"ordered": true' in run(*sliders, "--format", "json").stdout
    assert "10. c'\N{MULTIPLICATION SIGN}3" in run(*sliders, "--format", "pretty").stdout
    backward = "solve", "lights-out-2000", "--size", "2", "--reversible", "--board", "11/10"
    assert (run(*backward).stdout, run(*backward, "--format", "grid").stdout) == ("1\n1 1'\n", "-1 0\n0 0\n")
    pair = "solve", "lights-out", "--size", "1x2", "--board", "10"
    assert run(*pair, "--closest").stdout == "missed 1\n0\n" and "--closest" in run(*pair, "--format", "pretty").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("switches: {s: [a, b]}\nstates: [2, 3]\ngoal: uniform", "uniform"),
        ("switches: {s: [a, zz]}\nstates: {a: 3}", "'zz'"),
        ("switches: {s: [a, b]}\nstates: [3]", "1 number of states for 2 lights"),
        ("switches: {s: [a, b]}\nstates: [3, 9]\nstart: 7 0", "no state '7'"),
        ("switches: {lever: [a]}\nlit-only: true", "'lever'"),
        ("switches: {a: [x], a': [y]}\nreversible: true", "rename"),
        ("grid: 2\nlit-only: true\ntie-break: counts", "order"),
        ("grid: 2\ntoggles: lines+self", "stands alone"),
        ("grid: 2\nclosest: maybe", "true or false"),
    ],
)
def test_bad_combinations_are_refused_with_the_cause(run, text, cause):
    done = run("solve", "p.yaml", "--board", "0", files={"p.yaml": text})
    assert done.exit_code == 2 and "p.yaml" in done.stderr and cause in done.stderr


def test_a_back_end_that_cannot_names_those_that_can():
    with pytest.raises(PuzzleError, match="order of presses matters; use enumerate or paths"):
        flipkit.solve(SLIDERS, 0, backend="sat")


@settings(max_examples=settings().max_examples // 2)
@given(locks().filter(lambda lock: isinstance(lock[0].states, tuple) and "algebra" in able(lock[0])))
def test_buckets_with_unequal_states(lock):
    assert first_solutions("buckets", *lock) == brute_force(*lock)


def test_buckets_press_a_switch_with_a_short_period_once():
    puzzle = Puzzle.from_switches({"a": ["x", "y"], "b": ["x"], "c": ["y"]}, states=[4, 2])
    assert solve_by("buckets", puzzle, [0, 1]).presses == ("c",)


def test_closest_with_millions_of_nearest_boards():
    result = flipkit.solve(Puzzle.from_grid((24, 2), toggles="row", closest=True), [[0, 1]] * 24)
    assert (result.status, result.cost, len(result.missed)) == ("optimal", 0, 24)


def test_no_level_where_no_press_can_lead_to_the_goal():
    with pytest.raises(Unattainable):
        list(flipkit.generate(Puzzle.from_grid(6, ends="stop")))
