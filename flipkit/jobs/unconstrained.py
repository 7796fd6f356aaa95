"""Whether a board that is unsolvable under the puzzle's constraints would be so without them too."""

from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from flipkit.backends.catalogue import certified, methods_of
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.backends.shared.portfolio import Portfolio
from flipkit.backends.shared.work import next_of, until
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle

MOST_SECONDS = 5  # the verdict is proved already, so its explanation should not hold it up for long


class WithoutConstraints(NamedTuple):
    is_solvable: bool | None  # None if that was not settled
    certificate: Array | None = None


class Unconstrained:
    """Asks the puzzle without its constraints whether a board has any solution."""

    def __init__(self, puzzle: Puzzle, limits: Limits) -> None:
        free = puzzle.replace(**dict.fromkeys(rule.name for rule in puzzle.constraints))  # type: ignore[arg-type]
        self._problem = replace(free.problem, tie_break="any")
        self._portfolio = Portfolio(methods_of("auto", self._problem), self._problem, limits)

    def verdict(self, board: Array, limits: Limits) -> WithoutConstraints:
        if self._problem.closest:
            return WithoutConstraints(is_solvable=True)
        best = Best()
        limits = replace(limits.alone(), deadline=min(limits.deadline, limits.clock() + MOST_SECONDS))
        outcomes = until(lambda: best.solution is not None, certified(self._portfolio, board, best, limits))
        with suppress(GaveUp, TooLarge), closing(outcomes):
            if outcome := limits.run(next_of(outcomes)):
                return WithoutConstraints(outcome.solution is not None, outcome.certificate)
        return WithoutConstraints(None if best.solution is None else True)
