"""A checkpoint or a cluster helps only a method that resumes. The user should hear when a long solve is by another."""

import logging
import math

from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats

PATIENCE = 10  # seconds, under which a solve is not long


class ResumeNotice:
    def __init__(self, stats: Stats, limits: Limits, has_resuming_method: bool) -> None:
        self._stats, self._limits, self._due = stats, limits, limits.clock() + PATIENCE
        if not has_resuming_method:
            self._warn()

    def warn_if_due(self) -> None:
        """Call it at each check of the limits. It warns once."""
        if not self._stats.may_resume and self._limits.clock() > self._due:
            self._warn()

    def _warn(self) -> None:
        self._due = math.inf
        if self._limits.executor:
            notice = "this search cannot use a cluster, so it runs on this machine"
        else:
            notice = "this search cannot be resumed, so the checkpoint keeps only its best solution and its bound"
        logging.getLogger("flipkit").warning(notice)
