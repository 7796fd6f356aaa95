"""Integer programs on HiGHS, within the limits. `highspy` is imported here alone, and only when it is used.

HiGHS works in floating point, so what it proves rests on its tolerances. They are set far below what could hide a
difference of 1, the gap at which it stops is 0, and each of its solutions is rounded and checked in integers.
"""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from flipkit.backends.limits import POLL_SECONDS, GaveUp, Limits
from flipkit.backends.progress import Stats
from flipkit.model.layout import Array

MOST_SUM = 2**34  # of a row's terms. A float64 holds that to about a millionth
MOST_COEFFICIENT = 2**20
OPTIONS = {
    "output_flag": False,
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
    "mip_feasibility_tolerance": 1e-8,
    "mip_heuristic_run_feasibility_jump": False,  # it takes milliseconds even on the smallest program
}

Terms = Mapping[int, int]  # each unknown's coefficient
Report = Callable[[Array | None, int | None], None]  # takes a solution, or a lower bound on the objective


class Row(NamedTuple):
    terms: Terms
    low: float
    high: float

    def holds(self, values: list[int]) -> bool:
        return self.low <= value_of(self.terms, values) <= self.high


def value_of(terms: Terms, values: list[int] | Array) -> int:
    return sum(int(values[unknown]) * times for unknown, times in terms.items())


class Program:
    """Whole-number unknowns between bounds, and rows that hold between bounds. All may change between solves."""

    def __init__(self, limits: Limits, stats: Stats) -> None:
        self._limits, self._stats = limits, stats
        self.low: list[int] = []
        self.high: list[int] = []
        self.rows: list[Row] = []
        self._worker = ThreadPoolExecutor(1)

    def unknown(self, low: int, high: int) -> int:
        self.low.append(low)
        self.high.append(high)
        return len(self.low) - 1

    def require(self, terms: Terms, low: float = -math.inf, high: float = math.inf) -> None:
        self.rows.append(Row({unknown: times for unknown, times in terms.items() if times}, low, high))

    def span(self, terms: Terms) -> tuple[int, int]:
        """The least and the greatest value that the bounds allow the terms."""
        ends = [sorted((self.low[unknown] * times, self.high[unknown] * times)) for unknown, times in terms.items()]
        return sum(least for least, _ in ends), sum(most for _, most in ends)

    def minimise(self, objective: Terms, start: Array | None = None, report: Report | None = None) -> Array | None:
        """Values of least objective; None if there are none at all. `start` is values that are known to hold."""
        import highspy

        self._limits.check()
        if not self.low:
            return np.zeros(0, np.int64) if all(row.holds([]) for row in self.rows) else None
        highs = self._loaded(highspy, objective)
        if start is not None:
            highs.setSolution(len(start), np.arange(len(start), dtype=np.int32), start.astype(float))
        self._run(highs, report or (lambda *_: None))
        self._stats.count(max(highs.getInfo().mip_node_count, 1))
        status = highs.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible and start is None:
            return None
        values = self._checked(highs.getSolution().col_value) if status == highspy.HighsModelStatus.kOptimal else None
        if values is None:
            raise GaveUp("HiGHS lost precision")
        return values

    def _loaded(self, highspy: Any, objective: Terms) -> Any:
        highs, size = highspy.Highs(), len(self.low)
        for option, value in OPTIONS.items():
            highs.setOptionValue(option, value)
        costs = np.zeros(size)
        costs[list(objective)] = list(objective.values())
        starts = np.cumsum([0, *(len(row.terms) for row in self.rows)], dtype=np.int32)
        unknowns = np.array([unknown for row in self.rows for unknown in row.terms], np.int32)
        times = np.array([times for row in self.rows for times in row.terms.values()], float)
        lows, highs_ = (np.array([row[side] for row in self.rows], float) for side in (1, 2))
        bounds = np.array(self.low, float), np.array(self.high, float), lows, highs_
        by_rows, least = int(highspy.MatrixFormat.kRowwise), int(highspy.ObjSense.kMinimize)
        shape = size, len(self.rows), len(times), by_rows, least, 0.0
        highs.passModel(*shape, costs, *bounds, starts, unknowns, times, np.ones(size, np.int32))
        return highs

    def _run(self, highs: Any, report: Report) -> None:
        """HiGHS runs aside, and waits at its next callback whenever this thread is paused."""
        running, stopped = Event(), Event()
        latest: dict[str, Any] = {}

        def on_progress(event: Any) -> None:
            latest["bound"] = event.data_out.mip_dual_bound
            running.wait()
            event.data_in.user_interrupt = stopped.is_set()

        highs.cbMipInterrupt.subscribe(on_progress)
        highs.cbMipImprovingSolution.subscribe(lambda event: latest.update(values=list(event.data_out.mip_solution)))
        running.set()
        solving = self._worker.submit(highs.run)
        try:
            while not wait([solving], POLL_SECONDS).done:
                values, bound = latest.pop("values", None), latest.get("bound", -math.inf)
                proved = math.ceil(bound - 1e-4 - 1e-9 * abs(bound)) if math.isfinite(bound) else None
                report(None if values is None else self._checked(values), proved)
                running.clear()
                self._limits.check()
                running.set()
        finally:
            stopped.set()
            running.set()
        solving.result()

    def _checked(self, floats: list[float]) -> Array | None:
        values = list(map(round, floats))
        inside = all(low <= value <= high for low, value, high in zip(self.low, values, self.high, strict=True))
        return np.array(values, np.int64) if inside and all(row.holds(values) for row in self.rows) else None
