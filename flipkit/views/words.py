"""Results in plain sentences."""

from math import gcd

import numpy as np

from flipkit.model.errors import plural
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result
from flipkit.model.symbols import ANY

TIMES = "\N{MULTIPLICATION SIGN}"


def sentence(result: Result) -> str:
    """What was found, or why the board is impossible."""
    evidence = result.evidence
    if result.status == "unsolvable":
        return _impossible(result)
    if evidence.counts is None:
        bound = f"; any costs at least {result.bound:,}" if result.bound else ""
        return f"No solution was found before {evidence.reason}{bound}."
    presses = plural(evidence.presses, "press")
    if evidence.presses != result.cost:
        presses += f" at a cost of {result.cost:,}"
    open_tie = f"but {evidence.reason} before the tie was broken"
    if evidence.missed:
        lights = plural(len(evidence.missed), "light")
        miss = f"{lights} in {presses}" if evidence.presses else f"{lights} as it stands"
        if result.status == "optimal" or evidence.only_tie_is_open:
            ending = f", {open_tie}" if evidence.only_tie_is_open else ""
            return f"The goal is out of reach. The closest misses {miss}, proved best{ending}."
        return f"The closest found misses {miss}, but {evidence.reason}; none misses fewer than {result.missed_bound}."
    if result.status == "optimal":
        return f"Solvable in {presses}, proved cheapest." if evidence.presses else "Already solved."
    if evidence.only_tie_is_open:
        return f"Solvable in {presses}, and none is cheaper, {open_tie}."
    bound = "" if result.bound is None else f"; the least cost is at least {result.bound:,}"
    return f"Solvable in {presses}, not proved cheapest: {evidence.reason}{bound}."


def steps(result: Result) -> list[str]:
    """The presses in turn, with repeats grouped."""
    names = result.puzzle.moves.names
    return [repeated(names[move], times) for move, times in result.evidence.runs()]


def backward_notes(result: Result) -> list[str]:
    """What a reader of the steps must be told, if any is backward."""
    has_backward_press = any(move < 0 for move, _ in result.evidence.runs())
    return ["A ' after a name is a backward press."] if has_backward_press else []


def repeated(name: str, times: int) -> str:
    return name if times == 1 else f"{name}{TIMES}{times}"


def light_marks(result: Result) -> list[str]:
    """For each light, what marks it in a drawing: `!` if it is missed, or a certificate's star, with its weight."""
    if missed := set(result.evidence.missed or ()):
        return ["!" if light in missed else "" for light in range(len(result.board))]
    weights = result.evidence.weights or bytes(len(result.board))
    if len(set(weights) - {0}) == 1:  # equal weights need not be shown
        return ["*" if weight else "" for weight in weights]
    return [f"*{weight}" if weight else "" for weight in weights]


def constraints_of(puzzle: Puzzle) -> str:
    """Such as "the quotas and the requirements"; empty if it has none."""
    return " and ".join(rule.constraint for rule in puzzle.constraints)


def _impossible(result: Result) -> str:
    """Where the puzzle has constraints, it says whether they are to blame."""
    evidence, problem = result.evidence, result.puzzle.problem
    constraints = constraints_of(result.puzzle)
    if not constraints:
        return f"Impossible: {_why_impossible(result)}."
    if evidence.weights is not None or evidence.is_solvable_unconstrained is False:
        return f"Impossible, even without {constraints}: {_why_impossible(result)}."
    if np.array(result.board) in problem.avoided:
        why = "the start is an avoided board"
    elif problem.avoids_goal and not problem.closest:
        why = "the goal is an avoided board"
    else:
        aim = "at all keep the rules" if problem.closest else "reach the goal within the rules"
        why = f"no presses {aim}, as proved by {evidence.reason}"
    if evidence.is_solvable_unconstrained is None:
        return f"Impossible: {why}. Whether it would be so without {constraints} was not settled."
    return f"Impossible: {why}. Without {constraints}, it would have a solution."


def _why_impossible(result: Result) -> str:
    """The certificate as an argument that a reader can check: a sum that no press changes, but that must change."""
    evidence = result.evidence
    weights = evidence.weights
    if weights is None:
        return f"no presses reach the goal, as proved by {evidence.reason}"
    problem = result.puzzle.problem
    k = problem.modulus
    press = "unlocked press" if problem.locked.any() else "press"
    if k == 2:
        if weights.count(1) == 1:
            return f"no {press} changes the marked light, but it must change"
        return f"every {press} changes an even number of the marked lights, but an odd number must change"
    plain_weights, modulus = plainest(np.frombuffer(weights, np.uint8), k)
    total = "sum" if plain_weights.max() == 1 else "weighted sum"
    needed = plain_weights @ np.where(problem.goal == ANY, 0, problem.goal - np.array(result.board)) % modulus
    return (
        f"every {press} changes the {total} of the marked lights' states by a multiple of {modulus}, "
        f"but it must change by {needed} more than a multiple of {modulus}"
    )


def plainest(weights: Array, k: int) -> tuple[Array, int]:
    """A certificate mod k, and its modulus. If its weights are all equal, they are divided through to make them 1."""
    distinct = set(weights.tolist()) - {0}
    if len(distinct) == 1:
        return (weights != 0).astype(np.int64), k // gcd(k, *distinct)
    return weights.astype(np.int64), k
