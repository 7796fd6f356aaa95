"""Verdicts where floating point would go wrong: lights of many states, large steps, dear presses and huge counts."""

import random
from itertools import islice
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.locks import TWO_DIALS, locks, missed, reachable
from support.routes import able

import flipkit
from flipkit import Puzzle
from flipkit.backends.integer import congruences, lattice
from flipkit.backends.shared.limits import Limits


@st.composite
def dials(draw):
    """One dial of up to 30,000 states, or two or three that have about as many boards together."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    states = rng.choice([[360], [1000], [4096], [rng.randint(100, 30_000)], [360, 60], [101, 101], [200, 17, 3]])
    steps = {
        f"s{j}": {light: rng.randrange(-k, k) for light, k in enumerate(states) if not light or rng.random() < 0.7}
        for j in range(rng.randint(1, 4))
    }
    puzzle = Puzzle.from_switches(
        steps,
        lights=range(len(states)),
        states=states,
        costs={switch: rng.choice([1, 2, rng.randint(1, 1000), rng.randint(1, 1000)]) for switch in steps},
        reversible=[switch for switch in steps if rng.random() < 0.3],
        closest=rng.random() < 0.3,
        goal=list(map(rng.randrange, states)),
    )
    return puzzle, tuple(map(rng.randrange, states))


def by_dijkstra(puzzle, start):
    """The fewest lights missed, and then the least cost. None if the board is unsolvable."""
    best = min((len(missed(puzzle, board)), cost) for board, cost in reachable(puzzle, start)[0].items())
    return None if best[0] and not puzzle.closest else best


@pytest.mark.parametrize("backend", ["auto", "integer", "sat", "enumerate"])
def test_two_dials(backend):
    result = flipkit.solve(TWO_DIALS, [328, 0], backend=backend)
    assert (result.status, result.cost, result.presses) == ("optimal", 325, ("a", *"b" * 11, "c"))


@settings(max_examples=settings().max_examples // 3)
@given(dials())
def test_many_states_against_dijkstra(problem):
    expected = by_dijkstra(*problem)
    results = [flipkit.solve(*problem, backend=backend) for backend in ("integer", "auto")]
    with patch.object(lattice, "MOST_FOR_LLL", 0):  # as for a puzzle of many switches
        results.append(flipkit.solve(*problem, backend="integer"))
    for result in results:
        assert result.status == ("optimal" if expected else "unsolvable")
        assert expected in (None, (len(result.missed or ()), result.cost))
        assert result.presses == results[0].presses


def test_closest_tries_the_goal_first():
    steps = {"a": {"p": 41818, "q": 4915}, "b": {"p": 32847, "q": 2627}}
    result = flipkit.solve(Puzzle.from_switches(steps, states=52378, costs={"b": 155}, closest=True), [23814, 1217])
    assert (result.status, result.cost, result.missed) == ("optimal", 5_658_407, ())


def test_lights_out_with_a_thousand_states():
    """Its two quiet patterns make a million solutions, which are few enough to list."""
    puzzle, counts = Puzzle.from_grid(5, states=1000), np.random.default_rng(1).integers(1000, size=25)
    analysis, steps = flipkit.analyze(puzzle), nx.to_numpy_array(puzzle.graph, puzzle.lights, int, weight="step")
    solutions = counts[None].astype(np.int16)
    for order, pattern in zip(analysis.invariant_factors, analysis.patterns, strict=True):
        multiples = np.arange(order)[:, None] * [pattern.get(switch, 0) for switch in puzzle.switches] % 1000
        solutions = (solutions[:, None] + multiples.astype(np.int16)).reshape(-1, 25) % 1000
    result = flipkit.solve(puzzle, -counts @ steps % 1000)
    assert (result.status, result.cost) == ("optimal", solutions.sum(axis=1).min())


def test_verify_adds_huge_counts_exactly():
    puzzle, even = Puzzle.from_grid(12, toggles="row+column"), 10**15 - 2
    cross = [int(1 in light) for light in puzzle.lights]
    verdict = flipkit.verify(puzzle, cross, {(1, column): even + (column == 1) for column in range(1, 13)})
    assert (verdict.status, verdict.cost) == ("costly", 12 * even + 1)


@given(locks())
def test_any_tie_break_gives_one_of_the_cheapest(lock):
    puzzle, board = lock
    cheapest = [result.presses for result in islice(flipkit.solve_all(puzzle, board), 30)]
    loose, first = puzzle.replace(tie_break="any"), flipkit.solve(puzzle, board)
    for backend in able(puzzle):
        results = list(islice(flipkit.solve_all(loose, board, backend=backend), 30))
        assert {(each.status, each.cost, len(each.missed or ())) for each in results} <= {
            (first.status, first.cost, len(first.missed or ()))
        }
        assert len({each.presses for each in results}) == len(cheapest)
        assert len(cheapest) == 30 or {each.presses for each in results} == set(cheapest)


def test_with_any_tie_break_no_cheapest_answer_is_second_best():
    puzzle = flipkit.load("lights-out", tie_break="any")
    answers = [result.presses for result in flipkit.solve_all(puzzle, 1)]
    assert [flipkit.verify(puzzle, 1, presses, exact=True).status for presses in answers] == ["cheapest"] * 4
    assert [comparison.outcome for comparison in flipkit.crosscheck(puzzle, [1])] == ["agree"]
    assert "tie-break: any" in flipkit.export(puzzle, to="yaml")


@pytest.mark.parametrize("states", [2, 3])
def test_long_congruences_are_shortened_and_keep_their_solutions(states):
    """Each switch covers the lights from one end of a row up to some point, so neighbours differ by two switches."""
    steps = {(end, side): range(end) if side else range(end, 14) for end in range(1, 14) for side in (0, 1)}
    puzzle = Puzzle.from_switches(steps, lights=range(14), states=states, costs={(5, 0): 3, (9, 1): 2})
    problem, board = puzzle.problem, next(flipkit.generate(puzzle, seed=1))
    system = congruences.congruences(problem, Limits().run(congruences.steps_by_light(problem)), np.array(board))
    shorter = Limits().run(congruences.shortened(system, problem.switches))
    assert sorted(len(row.steps) for row in shorter)[:-1] == [2] * 13
    assert (
        flipkit.solve(puzzle, board, backend="integer").presses
        == flipkit.solve(puzzle, board, backend="algebra").presses
    )
