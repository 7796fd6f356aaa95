"""The back ends held against each other."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from flipkit.backends.catalogue import BACKENDS, refusal
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.prover import TooLarge
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solve import board_of, several
from flipkit.jobs.solver import Solver, checked_time_limit
from flipkit.model.board import Board, BoardLike
from flipkit.model.check import WrongAnswer
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle, notation_of, problem_of
from flipkit.model.result import PROVED, Result, evidence_of
from flipkit.model.values import Frozen, items, one_of, packed, whole_number

USUAL = ["enumerate", "sat", "algebra"]


@dataclass(frozen=True)
class Comparison:
    """What each back end made of one board."""

    board: Board
    results: Mapping[str, Result]
    refused: Mapping[str, str]  # the back ends that cannot take the puzzle, and why
    faulty: Mapping[str, str]  # the back ends whose answer failed the replay

    @property
    def outcome(self) -> Literal["agree", "disagree", "undecided"]:
        """Agreement takes two that finished. One that gave up never agrees, but what it found can contradict."""
        finished = [r for r in self.results.values() if r.status in PROVED]
        stopped = [r for r in self.results.values() if r.status not in PROVED]
        contradicted = any(_contradicts(other, done) for done in finished for other in stopped)
        if self.faulty or contradicted or len(set(map(_compared, finished))) > 1:
            return "disagree"
        return "agree" if len(finished) > 1 else "undecided"


def _compared(result: Result) -> tuple[object, ...]:
    """What every back end must agree on."""
    evidence = evidence_of(result)
    presses = None if result.puzzle.tie_break == "any" else (evidence.counts, evidence.order)
    return result.status, result.cost, len(evidence.missed or ()), presses


def _contradicts(stopped: Result, done: Result) -> bool:
    if done.cost is None:
        return stopped.cost is not None
    missed = len(done.missed or ())
    is_better = stopped.cost is not None and (len(stopped.missed or ()), stopped.cost) < (missed, done.cost)
    return is_better or (stopped.bound or 0) > done.cost or (stopped.missed_bound or 0) > missed


def crosscheck(
    puzzle: Puzzle,
    boards: Iterable[BoardLike],
    *,
    time_limit: float | None = 10,
    backends: Iterable[str] | None = None,
) -> Iterator[Comparison]:
    """Solve each board with every back end that can take the puzzle. The time limit is for each of those solves."""
    problem, time_limit = problem_of(puzzle), checked_time_limit(time_limit)
    if backends is None:
        names = list(BACKENDS) if refusal(BACKENDS["algebra"], problem, Limits()) else USUAL
        refused = {name: reason for name in names if (reason := refusal(BACKENDS[name], problem, Limits()))}
    else:
        names, refused = [one_of(name, "back end", list(BACKENDS)) for name in items(backends, "backends")], {}
        if len(set(names)) < 2:
            raise PuzzleError(f"a cross-check needs two back ends or more; choose from {', '.join(BACKENDS)}")
    solvers = {name: Solver(puzzle, name, time_limit) for name in names if name not in refused}
    return (_compare(solvers, board_of(puzzle, board), dict(refused)) for board in several(boards))


def _compare(solvers: dict[str, Solver], board: Board, refused: dict[str, str]) -> Comparison:
    results, faulty = {}, {}
    for name, solver in solvers.items():
        try:
            (results[name],) = solver.results([board])
        except TooLarge as error:
            refused[name] = error.cause
        except WrongAnswer as error:
            faulty[name] = str(error)
    return Comparison(board, Frozen(results.items()), Frozen(refused.items()), Frozen(faulty.items()))


def random_boards(puzzle: Puzzle, count: int, *, seed: int | None = None) -> Iterator[Board]:
    """Boards for a cross-check: every other one is solvable, and the rest are drawn from all boards."""
    sampler = Sampler(problem_of(puzzle), seed)
    draws = (sampler.boards if at % 2 else sampler.solvable for at in range(whole_number(count, "count", 1, 10**15)))
    return (Board(packed(draw(1)[0]), notation_of(puzzle)) for draw in draws)
