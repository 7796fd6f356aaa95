"""Warns when a checkpoint or a cluster was asked for, but the method at work cannot use it."""

import logging
import math

from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats

PATIENCE = 10  # seconds; a shorter solve has no need of either, so it gets no warning


class ResumeNotice:
    """Warns once: at the start if no method can resume, or else when a long solve is led by one that cannot."""

    def __init__(self, stats: Stats, limits: Limits, has_resuming_method: bool) -> None:
        self._stats = stats
        self._limits = limits
        self._due = limits.clock() + PATIENCE
        if not has_resuming_method:
            self._warn()

    def warn_if_due(self) -> None:
        """Call this at each check of the limits."""
        if not self._stats.may_resume and self._limits.clock() > self._due:
            self._warn()

    def _warn(self) -> None:
        self._due = math.inf
        if self._limits.executor:
            notice = "this search cannot use a cluster, so it runs on this machine"
        else:
            notice = "this search cannot be resumed, so the checkpoint keeps only its best solution and its bound"
        logging.getLogger("flipkit").warning(notice)
