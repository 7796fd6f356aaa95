"""Judging somebody else's answer."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.system import reducible
from flipkit.backends.shared.limits import GaveUp
from flipkit.formats.claims import Claim, claim_of
from flipkit.jobs.solve import board_of
from flipkit.jobs.solver import Solver
from flipkit.jobs.standing import stop_waiting
from flipkit.jobs.without_search import which_are_unsolvable
from flipkit.model import check
from flipkit.model.board import Board, BoardLike, as_array
from flipkit.model.errors import plural, quote
from flipkit.model.moves import GivenPresses
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.result import Result
from flipkit.model.rulebook import played, unmet
from flipkit.model.values import unfloated

Ruling = Literal["cheapest", "tie", "costly", "wrong", "unproved"]


@dataclass(frozen=True)
class Verdict:
    """What `verify` makes of an answer.

    Attributes:
        status: `cheapest` if the answer works and nothing is cheaper, or rightly says that the board is impossible;
            `tie` if it is as cheap as any, but `exact` was asked for and the tie-break picks another; `costly` if it
            works but costs too much; `wrong` if it does not work; or `unproved` if a limit was hit first.
        reason: The same in words.
        board: The board that the answer was for.
        cost: The cost of the presses that were judged, or None if the answer has none.
        excess: How much more they cost than the least cost, if they work and that was proved.
        leaves: The board after presses that miss the goal or cannot all be made, or else None.

    Example:
        >>> verdict = flipkit.verify(flipkit.Puzzle.from_grid("1x2"), "11", [(1, 1), (1, 1), (1, 2)])
        >>> verdict.status, verdict.cost, verdict.excess
        ('costly', 3, 2)
    """

    status: Ruling
    reason: str
    board: Board
    cost: int | None = None
    excess: int | None = None
    leaves: Board | None = None


def verify(
    puzzle: Puzzle,
    board: BoardLike | None,
    presses: GivenPresses | None,
    *,
    exact: bool = False,
    time_limit: float | None = None,
) -> Verdict:
    """Judge somebody else's answer: whether it works, and whether anything is cheaper.

    Args:
        puzzle: The puzzle that the answer is for.
        board: A board in any form that `solve` takes, or None for the puzzle's `start`.
        presses: The switches to press, a mapping from switch to count (unless the puzzle is ordered), the text of an
            answer, or None to claim that the board is impossible.
        exact: Whether the answer must also be the one that the tie-break picks.
        time_limit: The seconds allowed for finding the least cost. By default there is no limit.

    Returns:
        A `Verdict`. A wrong answer is a verdict, not an error.

    Raises:
        PuzzleError: If an argument is invalid, such as presses that name no switch of the puzzle.

    Example:
        >>> pair = flipkit.Puzzle.from_grid("1x2")
        >>> flipkit.verify(pair, "11", [(1, 2)]).reason
        'it works, and nothing costs less than 1'
        >>> flipkit.verify(pair, "11", None).status
        'wrong'
    """
    return Judge(puzzle, time_limit, exact).verdict(board_of(puzzle, board), claim_of(puzzle, presses))


class Judge:
    """Judges answers for any number of boards of one puzzle. A **run** is a move and how many times it is made."""

    def __init__(self, puzzle: Puzzle, time_limit: float | None, exact: bool) -> None:
        self._minds_ties = exact and require_puzzle(puzzle).tie_break != "any"
        self.solver = Solver(puzzle, time_limit=time_limit, on_long_tie=self._on_long_tie)
        self._puzzle, self._problem = puzzle, self.solver.problem

    def _on_long_tie(self) -> None:
        if not self._minds_ties:
            stop_waiting()

    def verdict(self, board: Board, claim: Claim) -> Verdict:
        if claim == "unknown":
            return Verdict("wrong", "no answer is given", board)
        if claim == "impossible":
            return self._verdict_on_impossible(board)
        problem = self._problem
        names = self._puzzle.moves.names
        runs = [(move, times) for move, times in claim.runs if times]
        cost = sum(int(problem.costs[switch_of(move)]) * times for move, times in runs)
        for key, stated in claim.costs:
            if str(unfloated(stated)) != str(cost):
                return Verdict("wrong", f"it says that its {key} is {quote(stated)}, but it costs {cost}", board, cost)
        if locked := [move for move, _ in runs if problem.locked[switch_of(move)]]:
            return Verdict("wrong", f"it presses {names[switch_of(locked[0])]}, which is locked", board, cost)
        leaves, jam = played(self._puzzle, board, runs)
        missed = np.flatnonzero(check.missed(problem, as_array([leaves])))
        if fault := jam or unmet(self._puzzle, runs) or self._missed_lights_fault(claim.missed, missed.tolist()):
            return Verdict("wrong", fault, board, cost, leaves=leaves)
        is_least = not len(missed) and cost == problem.cost_of_pieces
        if is_least and not self._minds_ties:
            return _cheapest(board, 0, cost)
        (best,) = self.solver.results([board])
        fewest = len(best.missed or ())
        if fewest < len(missed):
            reason = f"the presses miss {plural(len(missed), 'light')}, where {fewest} will do"
            return Verdict("wrong", reason, board, cost, leaves=leaves)
        _require_sound(best, len(missed), cost)
        is_cost_proved = is_least or best.status == "optimal" or best.evidence.only_tie_is_open
        loses_tie = self._minds_ties and self._differs(best, runs)
        return _verdict_on_cost(best, len(missed), cost, is_cost_proved, self._minds_ties, loses_tie)

    def _missed_lights_fault(self, stated: int | list[int] | None, missed: list[int]) -> str:
        """What is wrong with the lights that the presses miss, or with what the answer says of them; "" if nothing."""
        if missed and not self._problem.closest:
            return "the presses do not reach the goal"
        if stated in (None, missed, len(missed)):
            return ""
        if isinstance(stated, list) and len(stated) == len(missed):
            return "the presses miss other lights than it says"
        stated_count = len(stated) if isinstance(stated, list) else stated
        return f"it says {stated_count} missed, but the presses miss {len(missed)}"

    def _differs(self, best: Result, runs: list[tuple[int, int]]) -> bool:
        """Whether the runs are other presses than the solver's. Their order counts only in an ordered puzzle."""
        if (order := best.evidence.order) is not None:
            return order != tuple(move for move, _ in runs)
        presses = Counter[int]()
        for move, times in runs:
            presses[move] += times
        return presses != Counter(dict(best.evidence.runs()))

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self._problem)

    def _verdict_on_impossible(self, board: Board) -> Verdict:
        if self._problem.closest and check.may_press_nothing(self._problem, as_array([board])[0]):
            return Verdict("wrong", "with 'closest', the board is not impossible", board)
        try:
            unsolvable = self._is_unsolvable(board)
        except GaveUp as stop:
            return Verdict("unproved", f"{stop} before the board was proved solvable or not", board)
        if not unsolvable:
            return Verdict("wrong", "the board is not impossible", board)
        return Verdict("cheapest", "the board is indeed impossible", board)

    def _is_unsolvable(self, board: Board) -> bool:
        if reducible(self._problem):
            return bool(which_are_unsolvable(self._reduction, as_array([board]), self.solver.limits())[0])
        (best,) = self.solver.results([board])
        if best.status == "unknown":
            raise GaveUp(best.evidence.reason)
        return best.status == "unsolvable"


def _require_sound(best: Result, missed: int, cost: int) -> None:
    """Raise WrongAnswer if presses that work beat what the solver proved, since that proof must be faulty."""
    if best.status == "unsolvable":
        proved = "that there is no solution"
    elif missed < (best.missed_bound or 0):
        proved = f"that none misses fewer than {best.missed_bound}"
    elif cost < (best.bound or 0):
        proved = f"that none costs less than {best.bound}"
    else:
        return
    raise check.WrongAnswer(f"the answer works at a cost of {cost}, but {best.backend} claimed {proved}")


def _verdict_on_cost(
    best: Result, missed: int, cost: int, is_cost_proved: bool, minds_ties: bool, loses_tie: bool
) -> Verdict:
    """The verdict on presses that work, and that miss no more lights than the solver's best."""
    if best.cost is not None and cost > best.cost and missed == len(best.missed or ()):
        if not is_cost_proved:
            return Verdict("costly", f"it works, but costs at least {cost - best.cost} too much", best.board, cost)
        reason = f"it works, but costs {cost - best.cost} too much: {cost}, where {best.cost} will do"
        return Verdict("costly", reason, best.board, cost, cost - best.cost)
    if not is_cost_proved or (minds_ties and best.status != "optimal"):
        goal = "the tie was broken" if is_cost_proved else "the least cost was proved"
        return Verdict("unproved", f"it works, but {best.evidence.reason} before {goal}", best.board, cost)
    if loses_tie:
        reason = f"it is as cheap as any, but the tie-break '{best.puzzle.tie_break}' picks another"
        return Verdict("tie", reason, best.board, cost, 0)
    return _cheapest(best.board, missed, cost)


def _cheapest(board: Board, missed: int, cost: int) -> Verdict:
    if missed:
        reason = f"none misses fewer than {missed}, or as few for less than {cost}"
    else:
        reason = f"it works, and nothing costs less than {cost}"
    return Verdict("cheapest", reason, board, cost, excess=0)
