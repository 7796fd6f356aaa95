"""Integer programs on HiGHS, within the limits. Importing this takes a moment, so only its users do.

HiGHS works in floating point, so what it proves rests on its tolerances. They are set far below what could hide a
difference of 1, the gap at which it stops is 0, and each of its solutions is rounded and checked in integers.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import Any

import highspy
import numpy as np

from flipkit.backends.limits import POLL_SECONDS, GaveUp, Limits
from flipkit.backends.program import Program, Terms
from flipkit.backends.progress import Stats

OPTIONS = {
    "output_flag": False,
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
    "mip_feasibility_tolerance": 1e-8,
    "mip_heuristic_run_feasibility_jump": False,  # it takes milliseconds even on the smallest program
}

Values = list[int]
Report = Callable[[Values | None, int | None], None]  # takes a solution, or a lower bound on the objective


class Highs:
    def __init__(self, program: Program, limits: Limits, stats: Stats) -> None:
        self.program, self._limits, self._stats = program, limits, stats
        self._worker = ThreadPoolExecutor(1)

    def minimise(self, objective: Terms, start: Values | None = None, report: Report | None = None) -> Values | None:
        """Values of least objective; None if there are none at all. `start` is values that are known to hold."""
        self._limits.check()
        if not self.program.low:
            return self._checked([])
        highs = self._loaded(objective)
        if start is not None:
            highs.setSolution(len(start), np.arange(len(start), dtype=np.int32), np.array(start, float))
        self._run(highs, report or (lambda *_: None))
        self._stats.count(max(highs.getInfo().mip_node_count, 1))
        status = highs.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible and start is None:
            return None
        values = self._checked(highs.getSolution().col_value) if status == highspy.HighsModelStatus.kOptimal else None
        if values is None:
            raise GaveUp("HiGHS lost precision")
        return values

    def _loaded(self, objective: Terms) -> Any:
        program, highs, size = self.program, highspy.Highs(), len(self.program.low)  # type: ignore[no-untyped-call]
        for option, value in OPTIONS.items():
            highs.setOptionValue(option, value)
        costs = np.zeros(size)
        costs[list(objective)] = list(objective.values())
        starts = np.cumsum([0, *(len(row.terms) for row in program.rows)], dtype=np.int32)
        unknowns = np.array([unknown for row in program.rows for unknown in row.terms], np.int32)
        times = np.array([times for row in program.rows for times in row.terms.values()], float)
        floors, ceilings = (np.array([row[side] for row in program.rows], float) for side in (1, 2))
        bounds = np.array(program.low, float), np.array(program.high, float), floors, ceilings
        by_rows, least = int(highspy.MatrixFormat.kRowwise), int(highspy.ObjSense.kMinimize)
        shape = size, len(program.rows), len(times), by_rows, least, 0.0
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

    def _checked(self, floats: list[float]) -> Values | None:
        values = list(map(round, floats))
        return values if self.program.allows(values) else None
