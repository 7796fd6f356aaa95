"""A checkpoint or an executor serves only algebra's fold. The user should hear when a solve is not one."""

import logging
import math
import time

from flipkit.backends.progress import Stats

PATIENCE = 10  # seconds in which the other methods may have their early rounds
PRELUDES = "elimination", "symmetric", "fold"


class Unserved:
    """Call it at each check of the limits. It warns once, unless a fold's tasks begin first."""

    def __init__(self, stats: Stats, may_fold: bool) -> None:
        self._stats, self._due = stats, time.monotonic() + PATIENCE
        if not may_fold:
            self._warn("this solve is none")

    def __call__(self) -> None:
        if self._stats.share:
            self._due = math.inf
        elif time.monotonic() > self._due and self._stats.method not in PRELUDES:
            self._warn(f"the method {self._stats.method} is running")

    def _warn(self, instead: str) -> None:
        self._due = math.inf
        logging.getLogger("flipkit").warning(
            f"only algebra's fold can be resumed or shared, and {instead}; it goes on here"
        )
