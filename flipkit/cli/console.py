"""Standard output and standard error."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, Self

from flipkit.backends.shared.work import Stats
from flipkit.model.board import Board
from flipkit.model.errors import duration, printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

CLEAR_LINE = "\r\x1b[K"


class Exit(IntEnum):
    """The exit codes. Where boards end differently, a command exits with the greatest of their codes."""

    OK = 0
    FAULT = 1
    BAD_INPUT = 2
    UNSOLVABLE = 3
    UNPROVED = 4
    DISAGREEMENT = 5
    INTERRUPTED = 130
    CLOSED_PIPE = 141


EXIT_BY_STATUS = {
    "optimal": Exit.OK,
    "unsolvable": Exit.UNSOLVABLE,
    "feasible": Exit.UNPROVED,
    "unknown": Exit.UNPROVED,
}


class Format(StrEnum):
    PRETTY = "pretty"
    PLAIN = "plain"
    GRID = "grid"
    JSON = "json"


def chosen_format(format: Format | None) -> Format:
    return format or (Format.PRETTY if sys.stdout.isatty() else Format.PLAIN)


def reopen_output() -> None:
    """Give standard output a buffer even under `python -u`, where a short write is lost in silence.

    Files and pipes get UTF-8, which holds every name and is what flipkit reads. A terminal keeps its own encoding.
    """
    descriptor = sys.stdout.fileno() if sys.stdout else os.open(os.devnull, os.O_RDONLY)  # if closed, writes fail
    encoding = sys.stdout.encoding if sys.stdout and sys.stdout.isatty() else "utf-8"
    sys.stdout = open(descriptor, "w", encoding=encoding, errors="backslashreplace", closefd=False)  # noqa: SIM115


def note(message: str) -> None:
    """Write a line to standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def board_name(number: int, board: Board) -> str:
    return f"board {number}" + (f" ({printable(board.title)})" if board.title else "")


def share_done(stats: Stats) -> str:
    """How far the running method has come, or "" if it cannot say."""
    forecast = stats.forecast  # read once, because the search changes it from another thread
    is_known = forecast.done and forecast.proof < math.inf
    return f"{forecast.done:.1%} done, about {duration(forecast.proof)} left" if is_known else ""


def one_line(board: Board) -> str:
    return str(board).replace("\n", "/")


def printable_rows(board: Board) -> str:
    return "".join(f"{printable(row)}\n" for row in str(board).split("\n"))


def rich_console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def rendered(console: "Console", parts: Iterable["RenderableType"]) -> str:
    with console.capture() as capture:
        for part in parts:
            console.print(part)
    return capture.get()


class Ticker:
    """Writes results, and on a terminal keeps a line of progress below them once the work has taken a second."""

    def __init__(self, describe: Callable[[], str]) -> None:
        self._describe = describe
        self._lock = threading.Lock()  # held for each write, so that results and progress never share a line
        self._finished = threading.Event()
        self._shown = False  # whether the line of progress is on the screen
        self._thread = threading.Thread(target=self._show, daemon=True) if sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        if self._thread:
            import logging

            logging.getLogger("flipkit").addFilter(self._before_warning)
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._thread:
            self._thread.join()
        self._clear()

    def write(self, text: str, flush: bool = True) -> None:
        with self._lock:
            self._clear()
            sys.stdout.write(text)
            if flush:
                sys.stdout.flush()

    def _show(self) -> None:
        began = time.monotonic()
        pause = 1.0
        while not self._finished.wait(pause):
            with self._lock:
                sys.stderr.write(f"{CLEAR_LINE}{time.monotonic() - began:.0f} s: {self._describe()}"[:80])
                sys.stderr.flush()
                self._shown = True
            pause = 0.2

    def _before_warning(self, _: object) -> bool:
        """A logging filter that lets every record through, once the line of progress is out of its way."""
        with self._lock:
            self._clear()
        return True

    def _clear(self) -> None:
        if self._shown:
            sys.stderr.write(CLEAR_LINE)
            sys.stderr.flush()
            self._shown = False
