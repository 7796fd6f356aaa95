"""The solvers of a pack, and how far they have come, for each command that solves."""

from collections.abc import Callable, Iterator
from itertools import chain

from flipkit.backends.catalogue import BACKENDS
from flipkit.cli.console import share_done
from flipkit.formats.pack import Pack
from flipkit.jobs.solver import Solver
from flipkit.model.board import Board
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result

BACKEND_HELP = f"auto, {', '.join(BACKENDS)}, or one that a package has installed."
TIE_REMEDY = "Ctrl-C or --tie-break any"


class Solvers:
    """A solver for each puzzle of a pack. `current` is the one for the board that was last taken from it."""

    def __init__(self, pack: Pack, solver_for: Callable[[Puzzle], Solver]) -> None:
        self._pack = pack
        self._solvers = {puzzle: solver_for(puzzle) for puzzle in pack.counts}
        self.current = next(iter(self._solvers.values()))

    def boards(self) -> Iterator[Board]:
        return chain.from_iterable(self._runs())

    def results(self) -> Iterator[Result]:
        return chain.from_iterable(self.current.results(boards) for boards in self._runs())

    def _runs(self) -> Iterator[Iterator[Board]]:
        for puzzle, boards in self._pack.runs():
            self.current = self._solvers[puzzle]
            yield boards


def progress_line(solver: Solver, done: int, total: int) -> str:
    """What the ticker says of a solve: the best cost and bound so far, and how many boards are done."""
    found = solver.best
    if found.missed or found.missed_bound:
        state = f"best misses {found.missed:,}, bound {found.missed_bound:,}" if found.missed else "working"
    elif found.solution is None:
        state = f"bound {found.bound:,}" if found.bound else "working"
    else:
        state = f"best cost {found.cost:,}, bound {found.bound:,}"
    state = ", ".join(filter(None, [state, share_done(solver.stats)]))
    return state if total == 1 else f"{done:,} of {total:,} boards done, {state}"
