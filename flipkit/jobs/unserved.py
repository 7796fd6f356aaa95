"""A checkpoint or an executor serves only algebra's fold. The user should hear when a solve is not one."""

import logging
import math
import time

from flipkit.backends.shared.progress import Stats

PATIENCE = 10  # seconds, under which a solve is not long


class Unserved:
    """Call it at each check of the limits. It warns once."""

    def __init__(self, stats: Stats, may_fold: bool) -> None:
        self._stats, self._due = stats, time.monotonic() + PATIENCE
        if not may_fold:
            self._warn("this solve is none")

    def __call__(self) -> None:
        stats = self._stats
        if time.monotonic() > self._due and stats.favourite != "fold" and stats.method != "elimination":
            self._warn(f"this search is by {stats.favourite or stats.method}")

    def _warn(self, instead: str) -> None:
        self._due = math.inf
        logging.getLogger("flipkit").warning(
            f"only algebra's fold can be resumed or shared, and {instead}; it goes on here"
        )
