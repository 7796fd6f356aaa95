"""The back ends held against each other."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from flipkit.backends.base import TooLarge
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solve import BACKENDS, Solver, board_of, checked_time_limit, several
from flipkit.model.board import Board, BoardLike
from flipkit.model.check import WrongAnswer
from flipkit.model.puzzle import Puzzle, notation_of, problem_of
from flipkit.model.result import Result, evidence_of
from flipkit.model.values import Frozen, whole_number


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
        finished = [r for r in self.results.values() if r.status in ("optimal", "unsolvable")]
        feasible = [r for r in self.results.values() if r.status == "feasible"]
        contradicted = any(
            done.cost is None or not (found.bound or 0) <= done.cost <= (found.cost or 0)
            for done in finished
            for found in feasible
        )
        if self.faulty or contradicted or len({(r.status, r.cost, evidence_of(r).counts) for r in finished}) > 1:
            return "disagree"
        return "agree" if len(finished) > 1 else "undecided"


def crosscheck(puzzle: Puzzle, boards: Iterable[BoardLike], *, time_limit: float | None = 10) -> Iterator[Comparison]:
    """Solve each board with every back end that can take the puzzle. The time limit is for each of those solves."""
    problem, time_limit = problem_of(puzzle), checked_time_limit(time_limit)
    refused = {name: support.refusal for name, kind in BACKENDS.items() if not (support := kind.supports(problem))}
    solvers = {name: Solver(puzzle, name, time_limit) for name in BACKENDS if name not in refused}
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
    return (Board(draw(1).tobytes(), notation_of(puzzle)) for draw in draws)
