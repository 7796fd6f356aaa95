"""Solves the same boards with several back ends, and compares their answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TYPE_CHECKING, Literal

from flipkit.backends.catalogue import BACKENDS, refusal
from flipkit.backends.shared.limits import TooLarge
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solve import board_of, require_several
from flipkit.jobs.solver import Solver
from flipkit.jobs.user_limits import checked_time_limit
from flipkit.model.board import Board, BoardLike
from flipkit.model.check import FaultyBackend, WrongAnswer
from flipkit.model.errors import PuzzleError
from flipkit.model.features import PLAYABLE, require_handled
from flipkit.model.frozen import Frozen, packed
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.result import PROVED, Result
from flipkit.model.values import items, whole_number

if TYPE_CHECKING:
    from flipkit.jobs.user_backend import Backend

DEFAULT_BACKENDS = ["enumerate", "sat", "algebra"]  # for a puzzle that algebra takes; any other is offered to all


@dataclass(frozen=True)
class Comparison:
    """What each back end made of one board, in a `crosscheck`.

    Attributes:
        board: The board that was solved.
        results: The `Result` of each back end that gave one, by the back end's name.
        refused: For each back end that cannot take the puzzle, the reason.
        faulty: For each back end whose answer failed the replay, what was wrong.
        outcome: `agree`, `disagree` or `undecided`.

    Example:
        >>> pair = flipkit.Puzzle.from_grid("1x2")
        >>> (comparison,) = flipkit.crosscheck(pair, ["11"], backends=["enumerate", "algebra"])
        >>> comparison.outcome, comparison.results["algebra"].cost
        ('agree', 1)
    """

    board: Board
    results: Mapping[str, Result]
    refused: Mapping[str, str]
    faulty: Mapping[str, str]

    @property
    def outcome(self) -> Literal["agree", "disagree", "undecided"]:
        """Agreement needs two back ends that finished. One that gave up can still contradict them by what it found."""
        finished = [result for result in self.results.values() if result.status in PROVED]
        stopped = [result for result in self.results.values() if result.status not in PROVED]
        contradicted = any(_contradicts(other, done) for done in finished for other in stopped)
        if self.faulty or contradicted or len(set(map(_compared, finished))) > 1:
            return "disagree"
        return "agree" if len(finished) > 1 else "undecided"


def _compared(result: Result) -> tuple[object, ...]:
    """What every back end must agree on."""
    evidence = result.evidence
    presses = None if result.puzzle.tie_break == "any" else (evidence.counts, evidence.order)
    return result.status, result.cost, len(evidence.missed or ()), presses


def _contradicts(stopped: Result, done: Result) -> bool:
    """Whether a back end that gave up found a better solution than a proved result allows, or a bound above it."""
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
    backends: "Iterable[str | Backend] | None" = None,
) -> Iterator[Comparison]:
    """Solve each board with several back ends, and compare their status, cost and presses.

    Args:
        puzzle: The puzzle to solve.
        boards: Boards in any form that `solve` takes. `random_boards` makes suitable ones.
        time_limit: The seconds allowed to each back end for each board, or None for no limit.
        backends: Two or more back ends, each a name or a `Backend`. By default they are chosen to suit the puzzle.

    Yields:
        A `Comparison` for each board, in order.

    Raises:
        PuzzleError: If an argument is invalid, or a back end named in `backends` cannot take the puzzle.

    Example:
        >>> pair = flipkit.Puzzle.from_grid("1x2")
        >>> [comparison.outcome for comparison in flipkit.crosscheck(pair, ["11", "10"])]
        ['agree', 'agree']
    """
    problem = require_puzzle(puzzle).problem
    time_limit = checked_time_limit(time_limit)
    require_handled(problem.features, PLAYABLE, "cross-check this puzzle")
    refused = {}
    if backends is None:
        names = list(BACKENDS) if refusal(BACKENDS["algebra"], problem) else DEFAULT_BACKENDS
        refused = {name: reason for name in names if (reason := refusal(BACKENDS[name], problem))}
        solvers = [Solver(puzzle, name, time_limit) for name in names if name not in refused]
    else:
        solvers = [Solver(puzzle, backend, time_limit) for backend in items(backends, "backends")]
        names = [solver.backend for solver in solvers]
        if "auto" in names or len(set(names)) < 2:
            raise PuzzleError(f"a cross-check needs two back ends or more, such as {', '.join(BACKENDS)}; auto is none")
        if len(set(names)) < len(names):
            raise PuzzleError(f"two back ends are named {max(names, key=names.count)}; keep one, or rename it")
    return (_compare(solvers, board_of(puzzle, board), dict(refused)) for board in require_several(boards))


def _compare(solvers: list[Solver], board: Board, refused: dict[str, str]) -> Comparison:
    results, faulty = {}, {}
    for solver in solvers:
        name = solver.backend
        try:
            (results[name],) = solver.results([board])
        except TooLarge as error:
            refused[name] = error.cause
        except (WrongAnswer, FaultyBackend) as error:
            faulty[name] = str(error)
    return Comparison(board, Frozen(results.items()), Frozen(refused.items()), Frozen(faulty.items()))


def random_boards(puzzle: Puzzle, count: int, *, seed: int | None = None) -> Iterator[Board]:
    """Make random boards for a cross-check, at least half of them solvable.

    Args:
        puzzle: The puzzle whose boards to draw.
        count: How many boards to make. They need not be distinct.
        seed: The same seed gives the same boards. By default they differ on each call.

    Yields:
        By turns, a solvable `Board` and one that is drawn from all boards.

    Raises:
        PuzzleError: If an argument is invalid.

    Example:
        >>> puzzle = flipkit.load("lights-out")
        >>> first, second = flipkit.random_boards(puzzle, 2, seed=1)
        >>> flipkit.solve(puzzle, first).status
        'optimal'
    """
    sampler = Sampler(require_puzzle(puzzle).problem, seed)
    count = whole_number(count, "count", 1, 10**15)
    draws = islice(cycle([sampler.solvable, sampler.boards]), count)
    return (Board(packed(draw(1)[0]), puzzle.notation) for draw in draws)
