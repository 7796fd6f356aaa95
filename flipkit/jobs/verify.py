"""Judging somebody else's answer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from flipkit.backends.algebra.reduction import Reduction, reducible
from flipkit.backends.shared.limits import GaveUp
from flipkit.formats.claims import Claim, Presses, read_claims
from flipkit.jobs.solve import board_of
from flipkit.jobs.solver import Solver, refuted
from flipkit.model import check
from flipkit.model.board import Board, BoardLike, as_array
from flipkit.model.errors import Place, PuzzleError, plural, quote
from flipkit.model.moves import Backward
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, moves_of, notation_of
from flipkit.model.result import Result, evidence_of
from flipkit.model.values import Label, items, packed, whole_number
from flipkit.views.jams import cause_of

Ruling = Literal["cheapest", "tie", "costly", "wrong", "unproved"]
Given = str | Iterable[Label] | Mapping[Label, int] | None

MOST_COUNT = 10**15


@dataclass(frozen=True)
class Verdict:
    """`cheapest` also stands for a true `impossible`. `tie` is as cheap but fails `exact`; `unproved` hit a limit."""

    status: Ruling
    reason: str
    board: Board
    cost: int | None = None  # of the presses that were judged
    excess: int | None = None  # over the proved least cost
    leaves: Board | None = None  # the board after presses that miss the goal


def verify(
    puzzle: Puzzle, board: BoardLike | None, presses: Given, *, exact: bool = False, time_limit: float | None = None
) -> Verdict:
    """Judge presses, counts by switch, or an answer's text. None claims that the board is impossible."""
    return Judge(puzzle, time_limit).verdict(board_of(puzzle, board), _claim(puzzle, presses), exact)


def _claim(puzzle: Puzzle, presses: Given) -> Claim:
    find = moves_of(puzzle).find
    if presses is None:
        return "impossible"
    if isinstance(presses, Mapping):
        if puzzle.ordered:
            raise PuzzleError("the order of presses matters here, and counts have no order; give a list of presses")
        counts = ((label, whole_number(count, "a count", -MOST_COUNT, MOST_COUNT)) for label, count in presses.items())
        return Presses([(find(label if count >= 0 else Backward(label)), abs(count)) for label, count in counts])
    if not isinstance(presses, str):
        return Presses([(find(label), 1) for label in items(presses, "presses")])
    claims = read_claims([puzzle], presses, Place("the answer", 1))
    if len(claims) != 1:
        raise PuzzleError(f"the text holds {plural(len(claims), 'answer')}; give one")
    return claims[0]


class Judge:
    """Verdicts on one puzzle, with the preparation shared."""

    def __init__(self, puzzle: Puzzle, time_limit: float | None) -> None:
        self.solver = Solver(puzzle, time_limit=time_limit)
        self._puzzle, self._problem = puzzle, self.solver.problem

    def verdict(self, board: Board, claim: Claim, exact: bool) -> Verdict:
        if claim == "unknown":
            return Verdict("wrong", "no answer is given", board)
        if claim == "impossible":
            return self._impossible(board)
        problem, names, runs = self._problem, moves_of(self._puzzle).names, [run for run in claim.runs if run[1]]
        cost = sum(int(problem.costs[switch_of(move)]) * times for move, times in runs)
        if claim.cost not in (None, cost):
            return Verdict("wrong", f"it says that it costs {quote(claim.cost)}, but it costs {cost}", board, cost)
        if locked := [move for move, _ in runs if problem.locked[switch_of(move)]]:
            return Verdict("wrong", f"it presses {names[switch_of(locked[0])]}, which is locked", board, cost)
        after, jam = self._replayed(board, runs)
        missed, leaves = (
            np.flatnonzero(check.missed(problem, after[None])),
            Board(packed(after), notation_of(self._puzzle)),
        )
        if fault := self._jammed(jam) if jam else self._misstated(claim.missed, missed.tolist()):
            return Verdict("wrong", fault, board, cost, leaves=leaves)
        (best,) = self.solver.results([board])
        if (fewest := len(best.missed or ())) < len(missed):
            reason = f"the presses miss {plural(len(missed), 'light')}, where {fewest} will do"
            return Verdict("wrong", reason, board, cost, leaves=leaves)
        _require_sound(best, len(missed), cost)
        minds_ties = exact and problem.tie_break != "any"
        return _on_cost(best, len(missed), cost, minds_ties, minds_ties and self._differs(best, runs))

    def _replayed(self, board: Board, runs: list[tuple[int, int]]) -> tuple[np.ndarray, check.Jam | None]:
        problem, boards = self._problem, as_array([board])
        if not problem.linear:
            return check.follow(problem, boards[0], runs)
        counts = np.zeros(problem.switches, np.int64)
        for move, times in runs:
            counts[switch_of(move)] += -times if move < 0 else times
        return check.replay(problem, boards, counts[None])[0], None

    def _jammed(self, jam: check.Jam) -> str:
        cause = cause_of(self._puzzle, jam)
        return f"the presses stop at press {jam.number}, of {moves_of(self._puzzle).names[jam.move]}, as {cause}"

    def _misstated(self, stated: int | list[int] | None, missed: list[int]) -> str:
        if missed and not self._problem.closest:
            return "the presses do not reach the goal"
        if stated in (None, missed, len(missed)):
            return ""
        if isinstance(stated, list) and len(stated) == len(missed):
            return "the presses miss other lights than it says"
        return (
            f"it says {len(stated) if isinstance(stated, list) else stated} missed, but the presses miss {len(missed)}"
        )

    def _differs(self, best: Result, runs: list[tuple[int, int]]) -> bool:
        if (order := evidence_of(best).order) is not None:
            return order != tuple(move for move, _ in runs)
        presses = Counter[int]()
        for move, times in runs:
            presses[move] += times
        return presses != Counter(dict(evidence_of(best).runs()))

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self._problem)

    def _impossible(self, board: Board) -> Verdict:
        if self._problem.closest:
            return Verdict("wrong", "with 'closest', no board is impossible", board)
        try:
            unsolvable = self._is_unsolvable(board)
        except GaveUp as stop:
            return Verdict("unproved", f"{stop} before the board was proved solvable or not", board)
        if not unsolvable:
            return Verdict("wrong", "the board is not impossible", board)
        return Verdict("cheapest", "the board is indeed impossible", board)

    def _is_unsolvable(self, board: Board) -> bool:
        if reducible(self._problem):
            return bool(refuted(self._reduction, as_array([board]), self.solver.limits())[0])
        (best,) = self.solver.results([board])
        if best.status == "unknown":
            raise GaveUp(evidence_of(best).reason)
        return best.status == "unsolvable"


def _require_sound(best: Result, missed: int, cost: int) -> None:
    """Presses that work and beat a proof show a fault in that proof."""
    if best.status == "unsolvable":
        proved = "that there is no solution"
    elif missed < (best.missed_bound or 0):
        proved = f"that none misses fewer than {best.missed_bound}"
    elif cost < (best.bound or 0):
        proved = f"that none costs less than {best.bound}"
    else:
        return
    raise check.WrongAnswer(f"the answer works at a cost of {cost}, but {best.backend} claimed {proved}")


def _on_cost(best: Result, missed: int, cost: int, minds_ties: bool, differs: bool) -> Verdict:
    is_cost_proved = best.status == "optimal" or evidence_of(best).only_tie_is_open
    if best.cost is not None and cost > best.cost and missed == len(best.missed or ()):
        if not is_cost_proved:
            return Verdict("costly", f"it works, but costs at least {cost - best.cost} too much", best.board, cost)
        reason = f"it works, but costs {cost - best.cost} too much: {cost}, where {best.cost} will do"
        return Verdict("costly", reason, best.board, cost, cost - best.cost)
    if not is_cost_proved or (minds_ties and best.status != "optimal"):
        goal = "the tie was broken" if is_cost_proved else "the least cost was proved"
        return Verdict("unproved", f"it works, but {evidence_of(best).reason} before {goal}", best.board, cost)
    if differs:
        reason = f"it is as cheap as any, but the tie-break '{best.puzzle.tie_break}' picks another"
        return Verdict("tie", reason, best.board, cost, 0)
    if missed:
        return Verdict(
            "cheapest", f"none misses fewer than {missed}, or as few for less than {cost}", best.board, cost, 0
        )
    return Verdict("cheapest", f"it works, and nothing costs less than {cost}", best.board, cost, 0)
