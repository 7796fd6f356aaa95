"""Rules as data: the table of settings, conditions on a move, and features that fail closed."""

import random
from dataclasses import replace
from enum import Enum
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.locks import random_lock, sizes

import flipkit
from flipkit import PuzzleError
from flipkit.backends.catalogue import BACKENDS
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.portfolio import Portfolio
from flipkit.backends.shared.work import first_of
from flipkit.model import check
from flipkit.model.conditions import Conditions
from flipkit.model.identity import identity
from flipkit.model.play import follow
from flipkit.model.problem import Problem
from flipkit.model.settings import SETTINGS, Settings


def random_conditions(rng, switches, states):
    """As a Conditions table, and as each switch's list of alternatives, which map lights to sets of states."""
    most = max(states)
    wanted = {
        switch: [
            {
                light: {state for state in range(most) if rng.random() < 0.7}
                for light in rng.sample(range(len(states)), tests)
            }
            for tests in (rng.randint(1, min(2, len(states))) for _ in range(rng.choice([0, 1, 1, 2, 3])))
        ]
        for switch in range(switches)
    }
    tests = [
        (switch, number, light, allowed)
        for switch, alternatives in wanted.items()
        for number, alternative in enumerate(alternatives)
        for light, allowed in alternative.items()
    ]
    columns = np.array([test[:3] for test in tests], np.int64).reshape(-1, 3).T
    state_sets = np.array([[state in test[3] for state in range(most)] for test in tests], bool).reshape(-1, most)
    return Conditions(*columns, np.arange(len(tests)), state_sets), wanted


def holds(alternatives, board):
    passes = (all(board[light] in allowed for light, allowed in tests.items()) for tests in alternatives)
    return not alternatives or any(passes)


def test_the_table_and_the_types_name_the_same_settings():
    assert {setting.name for setting in SETTINGS} == set(Settings.__annotations__)


@given(st.integers(0, 2**32))
def test_joined_conditions_hold_just_where_both_do(seed):
    rng = random.Random(seed)
    (first, one), (second, other) = (random_conditions(rng, 3, [3, 3, 2]) for _ in range(2))
    puzzle = flipkit.Puzzle.from_grid("1x3", states=[3, 3, 2])
    problem = replace(puzzle.problem, conditions=first & second)
    for switch, board in product(range(3), product(range(3), range(3), range(2))):
        is_allowed = follow(problem, np.array(board), [(switch, 1)])[1] is None
        assert is_allowed == (holds(one[switch], board) and holds(other[switch], board))


@given(st.integers(0, 2**32))
def test_paths_and_enumerate_agree_on_any_conditions(seed):
    puzzle, board = random_lock(seed)
    conditions, _ = random_conditions(random.Random(seed), len(puzzle.switches), sizes(puzzle))
    problem = replace(puzzle.problem, tie_break="presses", conditions=puzzle.problem.conditions & conditions)
    answers = []
    for name in ("paths", "enumerate") if conditions else ():
        outcomes = Portfolio(BACKENDS[name], problem, Limits())(np.array(board), Best(), Limits())
        solution = Limits().run(first_of(outcomes)).solution
        assert solution is None or check.end_of_order(problem, np.array(board), solution) is not None
        answers.append(None if solution is None else solution.tolist())
    assert answers[:1] == answers[1:]


def test_other_conditions_make_another_identity():
    problem = flipkit.load("lights-out-lit").problem
    unlit = replace(problem.conditions, state_sets=~problem.conditions.state_sets)
    assert identity(replace(problem, conditions=unlit)) != identity(problem) == identity(replace(problem))


@pytest.mark.parametrize(
    "job",
    [
        *(lambda puzzle, backend=backend: flipkit.solve(puzzle, 1, backend=backend) for backend in ["auto", *BACKENDS]),
        lambda puzzle: flipkit.verify(puzzle, 1, []),
        lambda puzzle: flipkit.analyze(puzzle),
        lambda puzzle: list(flipkit.generate(puzzle)),
        lambda puzzle: list(flipkit.random_boards(puzzle, 2)),
        lambda puzzle: list(flipkit.crosscheck(puzzle, [1])),
        lambda puzzle: flipkit.export(puzzle, 1, to="cnf"),
        lambda puzzle: follow(puzzle.problem, np.ones(9), [(0, 1)]),
    ],
)
def test_a_feature_that_nothing_handles_is_refused_by_every_job(monkeypatch, job):
    class Unheard(Enum):
        OF = "the moon is full"

    puzzle = flipkit.load("lights-out", size=3)
    monkeypatch.setattr("flipkit.model.features.Feature", Unheard)
    monkeypatch.setattr(Problem, "features", frozenset(Unheard))
    with pytest.raises(PuzzleError, match="the moon is full"):
        job(puzzle)
