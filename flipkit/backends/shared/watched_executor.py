"""The executor that a user gave, and whether tasks should still go to it.

A cluster can break in two ways: a task fails, or nothing comes back at all, as when the workers have died. Either way
the search goes on without it, and returns to it as soon as a task does come back. After several failures in a row, it
is given up.
"""

import logging
from concurrent.futures import Executor

from flipkit.model.errors import printable

MOST_FAILURES = 8
PATIENCE = 15.0  # seconds without an answer before the cluster counts as broken. A task takes a few


class WatchedExecutor:
    """All the searches of a solve or a pack share one of these, so that a fault is waited for and reported once."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.is_working = True
        self._failures = 0  # in a row
        self._has_warned = False

    @property
    def is_given_up(self) -> bool:
        return self._failures >= MOST_FAILURES

    def answered(self) -> None:
        self._failures = 0
        self.is_working = True

    def failed(self, error: BaseException) -> None:
        self._failures += 1
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        self._break_down(f"a task failed on the cluster ({printable(cause)})")

    def waited(self, seconds: float) -> None:
        """Note that tasks have been out for `seconds` with no answer."""
        if seconds > PATIENCE:
            self._break_down(f"the cluster has not answered for {PATIENCE:.0f} seconds")

    def _break_down(self, fault: str) -> None:
        self.is_working = False
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("flipkit").warning(f"{fault}, so the search goes on here until the cluster answers again")
