"""Results in plain sentences."""

from math import gcd

from flipkit.model.errors import plural
from flipkit.model.puzzle import moves_of, problem_of
from flipkit.model.result import Result, evidence_of
from flipkit.model.symbols import ANY

TIMES = "\N{MULTIPLICATION SIGN}"


def explain(result: Result) -> str:
    """One sentence that says what the result is, or why the board is impossible."""
    evidence = evidence_of(result)
    if result.status == "unsolvable":
        return f"Impossible: {_why(result)}."
    if evidence.counts is None:
        bound = f"; any costs at least {result.bound:,}" if result.bound else ""
        return f"No solution was found before {evidence.reason}{bound}."
    presses = evidence.presses
    found = plural(presses, "press") + ("" if presses == result.cost else f" at a cost of {result.cost:,}")
    open_tie = f"but {evidence.reason} before the tie was broken"
    if missed := evidence.missed:
        found = f"{plural(len(missed), 'light')} {'in ' + found if presses else 'as it stands'}"
        if result.status == "optimal" or evidence.only_tie_is_open:
            ending = f", {open_tie}" if evidence.only_tie_is_open else ""
            return f"The goal is out of reach. The closest misses {found}, proved best{ending}."
        return f"The closest found misses {found}, but {evidence.reason}; none misses fewer than {result.missed_bound}."
    if result.status == "optimal":
        return f"Solvable in {found}, proved cheapest." if presses else "Already solved."
    if evidence.only_tie_is_open:
        return f"Solvable in {found}, and none is cheaper, {open_tie}."
    bound = "" if result.bound is None else f"; the least cost is at least {result.bound:,}"
    return f"Solvable in {found}, not proved cheapest: {evidence.reason}{bound}."


def steps(result: Result) -> list[str]:
    """The presses in turn, with repeats grouped."""
    names = moves_of(result.puzzle).names
    return [repeated(names[move], times) for move, times in evidence_of(result).runs()]


def backward_notes(result: Result) -> list[str]:
    """What a reader of the steps must be told, if any is backward."""
    return ["A ' after a name is a backward press."] * any(move < 0 for move, _ in evidence_of(result).runs())


def repeated(name: str, times: int) -> str:
    return name if times == 1 else f"{name}{TIMES}{times}"


def light_marks(result: Result) -> list[str]:
    """For each light, what marks it in a drawing: `!` if it is missed, or a certificate's star, with its weight."""
    if missed := set(evidence_of(result).missed or ()):
        return ["!" * (light in missed) for light in range(len(result.board))]
    weights = evidence_of(result).weights or bytes(len(result.board))
    alike = len(set(weights) - {0}) == 1
    return ["" if not weight else "*" if alike else f"*{weight}" for weight in weights]


def _why(result: Result) -> str:
    if (weights := evidence_of(result).weights) is None:
        return f"no presses reach the goal, as proved by {evidence_of(result).reason}"
    puzzle = result.puzzle
    k, distinct = problem_of(puzzle).modulus, set(weights) - {0}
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
