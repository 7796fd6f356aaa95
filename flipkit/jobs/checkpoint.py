"""Saves a solve's progress in a file, so that the same solve can be resumed.

The file is one JSON object: a version, a digest of the puzzle and board, the state, and a checksum of the state. The
state is trusted. Its presses are replayed like any others, but its bounds could be checked only by searching again.
"""

import hashlib
import json
import logging
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Saved
from flipkit.formats.files import opened, write_whole
from flipkit.model.errors import Place, PuzzleError
from flipkit.model.identity import identity
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

VERSION_KEY = "flipkit checkpoint"
VERSION = 1
SECONDS_BETWEEN_SAVES = 20.0
MOST_BYTES = 2**28


class Checkpoint:
    """Restores `best` and `searches` from the file if that exists, and saves them from time to time and on `close`."""

    def __init__(self, path: Path, problem: Problem, board: Array, best: Best) -> None:
        self._path = path
        self._subject = _subject(problem, board)
        self._best = best
        self.searches: dict[str, Callable[[], Saved]] = {}  # as `Limits.checkpoint`
        if path.exists() or path.is_symlink():
            self._restore(self._read())
        self.save()  # a file that cannot be written should be refused before the work, not after it

    def save_if_due(self) -> None:
        """Save if it is time to. A failure is only a warning, since it must not end the search."""
        if time.monotonic() > self._due:
            try:
                self.save()
            except PuzzleError as error:
                logging.getLogger("flipkit").warning(f"{error}. The search goes on, and the last checkpoint stands")

    def close(self) -> None:
        self._due = -math.inf
        self.save_if_due()

    def save(self) -> None:
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES
        best = self._best
        state = {
            "best": None if best.solution is None else [best.backend, best.solution.tolist(), best.cost, best.missed],
            "bound": best.bound,
            "missed_bound": best.missed_bound,
            "searches": {key: state() for key, state in self.searches.items()},
        }
        document = {VERSION_KEY: VERSION, "subject": self._subject, "checksum": _digest(state), "state": state}
        write_whole(self._path, json.dumps(document) + "\n")

    def _read(self) -> Any:
        """The saved state. Raises PuzzleError unless the file is an intact checkpoint of this puzzle and board."""
        with opened(self._path) as file:
            data = file.read(MOST_BYTES if self._path.is_file() else 0)  # a read from a device could block
        try:
            document = json.loads(data)
            version = document[VERSION_KEY]
            is_intact = document["checksum"] == _digest(document["state"])
        except (ValueError, TypeError, KeyError, RecursionError):
            version, is_intact = VERSION, False
        if version != VERSION:
            cause = f"this flipkit reads checkpoints of version {VERSION}, not {version}; upgrade flipkit"
        elif not is_intact:
            cause = "this is not a checkpoint, or is a damaged one; name another file"
        elif document.get("subject") != self._subject:
            cause = "this checkpoint is of another puzzle or board; name another file"
        else:
            return document["state"]
        raise PuzzleError(cause, Place(str(self._path)))

    def _restore(self, state: Any) -> None:
        if state["best"]:
            backend, solution, cost, missed = state["best"]
            self._best.found(backend, np.array(solution, np.int64), cost, missed)
        self._best.proved(state["bound"], state["missed_bound"])
        self.searches |= {key: saved.copy for key, saved in state["searches"].items()}


def _subject(problem: Problem, board: Array) -> str:
    """A digest of all that the answer depends on. Names, symbols and where the lights are drawn do not count."""
    parts = [*identity(problem), board.astype("<i4").tobytes()]
    return _digest([hashlib.sha256(part).hexdigest() if isinstance(part, bytes) else part for part in parts])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
