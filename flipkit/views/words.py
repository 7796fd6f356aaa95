"""Results in plain sentences."""

from math import gcd

from flipkit.model.errors import plural
from flipkit.model.puzzle import problem_of
from flipkit.model.result import Result, evidence_of
from flipkit.model.symbols import ANY


def explain(result: Result) -> str:
    """One sentence that says what the result is, or why the board is impossible."""
    evidence = evidence_of(result)
    if result.status == "unsolvable":
        return f"Impossible: {_why(result)}."
    if evidence.counts is None:
        return f"No solution was found before {evidence.reason}."
    presses = sum(evidence.counts)
    found = plural(presses, "press") + ("" if presses == result.cost else f" at a cost of {result.cost:,}")
    if result.status == "optimal":
        return f"Solvable in {found}, proved cheapest." if presses else "Already solved."
    if result.bound == result.cost:
        return f"Solvable in {found}, and none is cheaper, but {evidence.reason} before the tie was broken."
    return f"Solvable in {found}, not proved cheapest: {evidence.reason}. The least cost is at least {result.bound:,}."


def weight_marks(result: Result) -> list[str]:
    """For each light, what marks it in a drawing of the certificate: nothing, a star, or a star and its weight."""
    weights = evidence_of(result).weights or bytes(len(result.board))
    alike = len(set(weights) - {0}) == 1
    return ["" if not weight else "*" if alike else f"*{weight}" for weight in weights]


def _why(result: Result) -> str:
    if (weights := evidence_of(result).weights) is None:
        return f"{result.backend} proved that no presses reach the goal"
    puzzle = result.puzzle
    k, distinct = puzzle.states, set(weights) - {0}
    gaps = [
        0 if goal == ANY else goal - state
        for goal, state in zip(problem_of(puzzle).goal.tolist(), result.board, strict=True)
    ]
    press = "every unlocked press" if problem_of(puzzle).locked.any() else "every press"
    if k == 2:
        if weights.count(1) == 1:
            return f"{press.replace('every', 'no')} changes the marked light, but it must change"
        return f"{press} changes an even number of the marked lights, but an odd number must change"
    total, modulus = "weighted sum", k
    if len(distinct) == 1:
        total, modulus, weights = "sum", k // gcd(k, *distinct), bytes(map(bool, weights))
    needed = sum(map(int.__mul__, weights, gaps)) % modulus
    return (
        f"{press} changes the {total} of the marked lights' states by a multiple of {modulus}, "
        f"but it must change by {needed} more than a multiple of {modulus}"
    )
