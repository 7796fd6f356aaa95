"""Works out the facts behind a result, and checks them. Whatever would take more than a moment is left out."""

from contextlib import suppress
from math import prod

import numpy as np

from flipkit.backends.algebra.elimination import dense_seconds
from flipkit.backends.algebra.modular import prime_powers, product
from flipkit.backends.algebra.ranking import ranked
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.smith_rows import smith_rows
from flipkit.backends.catalogue import ELIMINATION
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.jobs.chasing import chase_table
from flipkit.model import check
from flipkit.model.board import as_array
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.result import PROVED, Result
from flipkit.model.working import Refuted, Solved, Working

MOST_RANKED = 16
MOST_PATTERNS = 16  # that are kept to be shown
MOST_WORK = 2**20  # terms in all the equations, beyond which they are not eliminated a second time
MOST_PATTERN_ENTRIES = 2**24
ELIMINATION_SECONDS = 0.5  # by the estimate, as is the next
DECIDERS_SECONDS = 0.05


def working_of(result: Result) -> Working:
    """Raises WrongAnswer if a fact does not hold, or contradicts the result."""
    evidence, problem, limits = result.evidence, result.puzzle.problem, Limits()
    (board,) = as_array([result.board])
    working = Working(result, ELIMINATION.refusal(problem))
    if evidence.weights is not None:
        working = working._replace(eliminated=Refuted(np.frombuffer(evidence.weights, np.uint8)))
    if working.obstacle:
        return working
    if result.status == "optimal" and not evidence.missed:
        working = working._replace(cheapest=np.array([list(evidence.counts or ())], np.int64))
    working = working._replace(chase=chase_table(result.puzzle, board))
    if working.eliminated or result.status not in PROVED or problem.wiring.work > MOST_WORK:
        return working
    reduction = Reduction(problem)
    with suppress(GaveUp, TooLarge):
        if limits.run(reduction.equations.seconds_left()) <= ELIMINATION_SECONDS:
            (solution,), (weights,) = limits.run(reduction.solve(board[None]))
            eliminated = _refuted(problem, board, weights) if weights.any() else _solved(reduction, board, solution)
            working = working._replace(eliminated=eliminated)
            if working.cheapest is not None:
                working = working._replace(cheapest=_ranked(reduction, board, solution, working.cheapest[0]))
    return working


def _refuted(problem: Problem, board: Array, weights: Array) -> Refuted:
    _require(check.certificates_hold(problem, board[None], weights[None]), "its certificate proves nothing")
    return Refuted(weights)


def _solved(reduction: Reduction, board: Array, solution: Array) -> Solved:
    problem, limits = reduction.problem, Limits()
    if len(limits.run(reduction.equations.elimination()).orders) * problem.switches > MOST_PATTERN_ENTRIES:
        raise GaveUp("the quiet patterns are too many to list")
    quiet = limits.run(reduction.equations.whole())
    (counts,), patterns = reduction.counts(solution[None]), reduction.counts(quiet.patterns)
    shown = patterns[:MOST_PATTERNS]
    _require_solutions(problem, board, np.vstack([counts, counts + shown.astype(np.int64)]))
    deciders = _deciders(reduction, limits) if prod(quiet.radices) == 1 else None
    return Solved(counts, shown, quiet.radices, _free_switches(problem, counts, patterns), deciders)


def _free_switches(problem: Problem, solution: Array, patterns: Array) -> list[int]:
    """For each pattern, the last switch that it presses once, and nothing else presses. Empty unless each has one."""
    if problem.modulus not in prime_powers(problem.modulus):
        return []
    is_own = (abs(patterns) == 1) & (np.count_nonzero(patterns, axis=0) == 1) & (solution == 0)
    return [int(np.flatnonzero(row)[-1]) for row in is_own] if is_own.any(axis=1).all() else []


def _deciders(reduction: Reduction, limits: Limits) -> Array | None:
    """With one solution, each divisor is 1 or k. So the Smith form comes down to one matrix, an inverse."""
    problem, system, k = reduction.problem, reduction.system, reduction.problem.modulus
    side = max(problem.lights, system.rows, system.columns)
    if len(problem.distinct_states) > 1 or dense_seconds(side, side, k) > DECIDERS_SECONDS:
        return None
    form = limits.run(smith_rows(reduction))
    deciders = product(form.presses[:, reduction.switches].T, form.weights, k)
    changes = check.changes_of_sum(problem, deciders)[:, reduction.switches] % k
    _require(np.array_equal(changes, np.eye(len(deciders))), "its sums of equations leave no switch alone")
    return deciders


def _ranked(reduction: Reduction, board: Array, solution: Array, answer: Array) -> Array:
    problem = reduction.problem
    cheapest = reduction.counts(Limits().run(ranked(reduction.equations, solution, MOST_RANKED))).astype(np.int64)
    _require_solutions(problem, board, cheapest)
    _require(problem.cost_of(cheapest[0]) == problem.cost_of(answer), "its least cost is not the answer's")
    if problem.tie_break != "any":
        return cheapest
    is_answer = ((cheapest - answer) % problem.periods == 0).all(axis=1)
    return np.vstack([answer, cheapest[~is_answer]])[:MOST_RANKED]


def _require_solutions(problem: Problem, board: Array, counts: Array) -> None:
    ends = check.end_of_counts(problem, np.tile(board, (len(counts), 1)), counts)
    _require(ends is not None and not check.missed(problem, ends).any(), "its solutions miss the goal")


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise check.WrongAnswer(f"the working is wrong: {fault}")
