"""What is proved of a search's best solution while it goes on, and what to do when only the tie is left."""

import logging
import math
from collections.abc import Callable
from contextlib import closing
from functools import cache, cached_property

from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Stream
from flipkit.jobs.without_search import quick_lower_bound
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

LONG_TIE = 2  # seconds, from the proof of the cost
LOOK_SECONDS = 0.1  # between looks at whether the cost is proved

Action = Callable[[], None]


class Standing:
    """How the best solution of one board compares with the bounds, at any moment of the search."""

    def __init__(self, problem: Problem, board: Array, best: Best) -> None:
        self._problem, self._board, self._best = problem, board, best

    @cached_property
    def _quick_bound(self) -> int:
        return quick_lower_bound(self._problem, self._board)

    @property
    def bound(self) -> int:
        """On the cost of reaching the goal."""
        return max(self._best.bound, self._quick_bound)

    @property
    def is_cheapest(self) -> bool:
        best = self._best
        if best.solution is None or best.missed != best.missed_bound:
            return False
        return best.cost <= (best.bound if best.missed else self.bound)

    def watching(self, outcomes: Stream[Outcome], seconds: float, act: Action, limits: Limits) -> Stream[Outcome]:
        """The outcomes. It acts once, if the first has not come so many seconds after the cost was proved."""
        look_at, was_proved = limits.clock() + LOOK_SECONDS, False
        with closing(outcomes):
            for item in outcomes:
                if isinstance(item, Outcome):
                    look_at = math.inf
                elif limits.clock() > look_at and was_proved:
                    look_at = math.inf
                    act()
                elif limits.clock() > look_at:
                    was_proved = self.is_cheapest
                    look_at = limits.clock() + (seconds if was_proved else LOOK_SECONDS)
                yield item


def stop_waiting() -> None:
    """End the search with the solution that it has."""
    raise GaveUp("the wait was ended")


def telling_once(remedy: str) -> Action:
    """An action that tells of a long tie, the first time that it is taken."""
    notice = f"the least cost is proved, but the tie is taking long; {remedy} gives an answer now"
    return cache(lambda: logging.getLogger("flipkit").warning(notice))
