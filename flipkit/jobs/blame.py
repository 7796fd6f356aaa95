"""Whether a board that is unsolvable under the puzzle's constraints would be so without them too."""

from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from flipkit.backends.backend import Backend
from flipkit.backends.catalogue import methods_of, refusal
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import TooLarge
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle, constraints_of, problem_of

MOST_SECONDS = 5  # the verdict is proved already, so its explanation should not hold it up for long


class WithoutConstraints(NamedTuple):
    is_solvable: bool | None  # None if that was not settled
    certificate: Array | None = None


class Blame:
    """Asks the puzzle without its constraints whether a board has any solution."""

    def __init__(self, puzzle: Puzzle, limits: Limits) -> None:
        free = puzzle.replace(**dict.fromkeys(rule.name for rule in constraints_of(puzzle)))  # type: ignore[arg-type]
        self._problem = replace(problem_of(free), tie_break="any")
        methods = methods_of("auto", self._problem, limits)
        is_refused = refusal(methods, self._problem, limits)
        self._backend = None if is_refused else Backend("auto", methods, self._problem, limits)

    def without_constraints(self, board: Array, limits: Limits) -> WithoutConstraints:
        if self._problem.closest:
            return WithoutConstraints(is_solvable=True)
        progress = Progress()

        def stop_at_any_solution() -> None:
            if progress.best is not None:
                raise GaveUp

        deadline = min(limits.deadline, limits.clock() + MOST_SECONDS)
        limits = replace(limits.alone(), deadline=deadline, pauses=(stop_at_any_solution,))
        if self._backend:
            with suppress(GaveUp, TooLarge), closing(self._backend.outcomes(board, limits, progress)) as outcomes:
                outcome = next(outcomes)
                return WithoutConstraints(outcome.solution is not None, outcome.certificate)
        return WithoutConstraints(None if progress.best is None else True)
