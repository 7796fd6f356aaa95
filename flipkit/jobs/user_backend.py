"""A back end of the user's own: the class to write, and the method that runs one and checks what it finds."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Set
from functools import partial

import numpy as np

from flipkit.backends.catalogue import BUILT_IN, PuzzleMethod
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Forecast, Stream, Worked
from flipkit.formats.claims import presses_of
from flipkit.model import check
from flipkit.model.board import Board, as_array
from flipkit.model.errors import PuzzleError, quote, suggest
from flipkit.model.frozen import packed
from flipkit.model.layout import Array
from flipkit.model.moves import GivenPresses
from flipkit.model.problem import Problem, moves_and_times, switch_of
from flipkit.model.puzzle import Puzzle
from flipkit.model.rulebook import RULE_TESTS, played, unmet
from flipkit.model.values import items

ENTRY_POINTS = "flipkit.backends"
NAME = re.compile(r"\w[\w .+-]*")


class Backend(ABC):
    """A way of your own to find solutions. An instance goes wherever a back end's name does.

    flipkit replays each solution, keeps the cheapest, and breaks the tie afterwards.

    Attributes:
        name: What results and messages call it. By default, the name of the class.
        proves: True promises that every cheapest solution is among those that it yields. If it then runs to its end,
            the result is `optimal` or `unsolvable`. Otherwise the result is `feasible` or `unknown`.
        handles: The names in `Puzzle.rules` that it takes account of. It is refused a puzzle with any other.

    Example:
        >>> class Singles(flipkit.Backend):
        ...     name = "singles"
        ...
        ...     def solutions(self, puzzle, board):
        ...         for switch in puzzle.switches:
        ...             yield [switch] if tuple(puzzle.play(board, [switch])) == puzzle.goal else None
        >>> result = flipkit.solve(flipkit.Puzzle.from_grid("1x3"), "011", backend=Singles())
        >>> result.status, result.presses, result.backend
        ('feasible', ((1, 3),), 'singles')
    """

    name: str = ""
    proves: bool = False
    handles: Set[str] = frozenset()

    @abstractmethod
    def solutions(self, puzzle: Puzzle, board: Board) -> Iterable[GivenPresses | None]:
        """Find solutions of a board, in any order.

        Args:
            puzzle: The puzzle, whose rules are all among `handles`.
            board: The board to solve.

        Yields:
            Each solution as `verify` takes presses; or None to say that it is still working, so that a time limit
            can stop it.

        Example:
            >>> class Guess(flipkit.Backend):
            ...     def solutions(self, puzzle, board):
            ...         return [None, [(1, 2)], {(1, 1): 1}]
            >>> flipkit.solve(flipkit.Puzzle.from_grid("1x2"), "11", backend=Guess()).presses
            ((1, 1),)
        """


def user_method(puzzle: Puzzle, given: object) -> PuzzleMethod:
    """The method that runs this Backend, or the installed one of this name, on the puzzle."""
    backend = _installed(given) if isinstance(given, str) else given
    if not isinstance(backend, Backend):
        mend = "subclass flipkit.Backend"
        if isinstance(given, type) and issubclass(given, Backend):
            mend = f"write {given.__name__}()"
        raise PuzzleError(f"a back end is a name or an instance of flipkit.Backend, not {quote(given)}; {mend}")
    name = given.strip() if isinstance(given, str) else backend.name or type(backend).__name__
    if not isinstance(name, str) or not NAME.fullmatch(name) or name.lower() in BUILT_IN:
        raise PuzzleError(f"a back end cannot be named {quote(name)}; give it a name of its own, such as 'mine'")
    if not isinstance(backend.proves, bool):
        raise PuzzleError(f"`proves` of the back end {name} must be True or False, not {quote(backend.proves)}")
    handles = set(items(backend.handles, f"`handles` of the back end {name}"))
    for rule in handles - RULE_TESTS.keys():
        raise PuzzleError(f"the back end {name} handles {quote(rule)}, which is no rule; {suggest(rule, RULE_TESTS)}")
    unhandled = " or ".join(map(quote, sorted(puzzle.rules - handles)))
    return PuzzleMethod(
        name,
        prepare=lambda problem: partial(_outcomes, backend, name, puzzle, problem),
        guess=lambda *_: Forecast(),
        refusal=lambda _: unhandled and f"it does not handle {unhandled}",
    )


def _installed(name: str) -> object:
    """Entry points are searched only here, since that takes as long as a small solve."""
    from importlib.metadata import entry_points

    offered = entry_points(group=ENTRY_POINTS)
    if name.strip() not in offered.names:
        names = [*BUILT_IN, *sorted(offered.names)]
        raise PuzzleError(f"unknown back end {quote(name)}; choose from {', '.join(names)}", name)
    entry = offered[name.strip()]
    try:
        return entry.load()()
    except Exception as error:  # another package's code can raise anything
        raise PuzzleError(f"the back end {entry.name} cannot be loaded from {entry.value}: {error!r}") from error


def _outcomes(
    backend: Backend, name: str, puzzle: Puzzle, problem: Problem, start: Array, best: Best, limits: Limits
) -> Stream[Outcome]:
    board = Board(packed(start), puzzle.notation)
    ties: dict[tuple[int, ...], Array] = {}  # the best solutions so far, by their places in the tie-break
    score, first = (math.inf, math.inf), None  # their missed lights and cost; and the first of those places
    solutions = backend.solutions(puzzle, board)
    if not isinstance(solutions, Iterable):
        raise PuzzleError(f"`solutions` of the back end {name} must yield solutions, not return {quote(solutions)}")
    for presses in solutions:
        if presses is not None:
            solution, missed, cost = _replayed(puzzle, board, presses)
            if (missed, cost) < score:
                ties, score, first = {}, (missed, cost), None
            if (missed, cost) == score:
                ties[place := _place_in_tie_break(problem, solution)] = solution
                if first is None or place < first:
                    first = place
                    best.found(name, solution, cost, missed)
        yield Worked(int(presses is not None))
    if not backend.proves:
        raise GaveUp(f"{name}, which proves nothing, came to its end")
    if score > (0, 0) and check.may_press_nothing(problem, start) and not check.missed(problem, start[None]).any():
        raise check.WrongAnswer("it promises every cheapest solution, but missed that of no presses")
    yield from (Outcome(name, ties[place]) for place in sorted(ties))
    if not ties:
        yield Outcome(name, reason=f"the back end {name}")


def _replayed(puzzle: Puzzle, board: Board, presses: GivenPresses) -> tuple[Array, int, int]:
    """The solution as an Outcome holds it, the lights that it misses, and its cost. Raises WrongAnswer if it fails."""
    problem = puzzle.problem
    try:
        runs = [(move, times) for move, times in presses_of(puzzle, presses).runs if times]
    except PuzzleError as error:
        raise check.WrongAnswer(f"it yielded {quote(presses)}, but {error.cause}") from None
    leaves, jam = played(puzzle, board, runs)
    missed = int(check.missed(problem, as_array([leaves])).sum())
    if fault := jam or unmet(puzzle, runs) or (missed and not problem.closest and "the presses do not reach the goal"):
        raise check.WrongAnswer(f"it yielded {quote(presses)}, but {fault}")
    moves, times = moves_and_times(runs)
    if problem.ordered:
        return moves.repeat(times.tolist()), missed, sum(int(problem.costs[switch_of(move)]) * n for move, n in runs)
    counts = problem.counts_of(moves, times)
    return counts, missed, int(problem.cost_of(counts))


def _place_in_tie_break(problem: Problem, solution: Array) -> tuple[int, ...]:
    """A key that sorts solutions of equal cost. A backward press comes right after its forward one."""
    if problem.ordered:
        return tuple(2 * switch_of(move) + (move < 0) for move in solution.tolist())
    presses = np.column_stack([solution, -solution]).clip(min=0).ravel()
    return tuple((-presses if problem.prefers_more_presses else presses).tolist())
