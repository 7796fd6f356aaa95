"""Judging somebody else's answer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.limits import GaveUp
from flipkit.formats.claims import Claim, Presses, read_claims
from flipkit.jobs.solve import Solver, as_array, board_of, refuted
from flipkit.model import check
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import Place, PuzzleError, plural, quote
from flipkit.model.puzzle import Puzzle, layout_of, notation_of
from flipkit.model.result import Result, evidence_of
from flipkit.model.values import Label, items, whole_number

Ruling = Literal["cheapest", "tie", "costly", "wrong", "unproved"]


@dataclass(frozen=True)
class Verdict:
    """`cheapest` also stands for a true `impossible`. `tie` is as cheap but fails `exact`; `unproved` timed out."""

    status: Ruling
    reason: str
    board: Board
    cost: int | None = None  # of the presses that were judged
    excess: int | None = None  # over the proved least cost
    leaves: Board | None = None  # the board after presses that miss the goal


def verify(
    puzzle: Puzzle,
    board: BoardLike | None,
    presses: str | Iterable[Label] | Mapping[Label, int] | None,
    *,
    exact: bool = False,
    time_limit: float | None = None,
) -> Verdict:
    """Judge presses in any order, counts by switch, or an answer's text. None claims that the board is impossible."""
    return Judge(puzzle, time_limit).verdict(board_of(puzzle, board), _claim(puzzle, presses), exact)


def _claim(puzzle: Puzzle, presses: str | Iterable[Label] | Mapping[Label, int] | None) -> Claim:
    find = layout_of(puzzle).switch_names.find
    if presses is None:
        return "impossible"
    if isinstance(presses, Mapping):
        return Presses(Counter({find(s): whole_number(count, "a count", 0, 10**9) for s, count in presses.items()}))
    if not isinstance(presses, str):
        return Presses(Counter(map(find, items(presses, "presses"))))
    claims = read_claims(puzzle, presses, Place("the answer", 1))
    if len(claims) != 1:
        raise PuzzleError(f"the text holds {plural(len(claims), 'answer')}; give one")
    return claims[0]


class Judge:
    """Verdicts on one puzzle, with the preparation shared."""

    def __init__(self, puzzle: Puzzle, time_limit: float | None) -> None:
        self.solver = Solver(puzzle, time_limit=time_limit)
        self._equations = Equations(self.solver.problem)

    def verdict(self, board: Board, claim: Claim, exact: bool) -> Verdict:
        puzzle, problem = self.solver.puzzle, self.solver.problem
        if claim == "unknown":
            return Verdict("wrong", "no answer is given", board)
        if claim == "impossible":
            return self._impossible(board)
        counts = np.zeros(problem.switches, np.int64)
        counts[list(claim.counts)] = list(claim.counts.values())
        cost = int(counts @ problem.costs)
        if claim.cost not in (None, cost):
            return Verdict("wrong", f"it says that it costs {quote(claim.cost)}, but it costs {cost}", board, cost)
        if len(locked := np.flatnonzero(counts * problem.locked)):
            name = layout_of(puzzle).switch_names[locked[0]]
            return Verdict("wrong", f"it presses {name}, which is locked", board, cost)
        after = check.replay(problem, as_array([board]), counts[None] % problem.states)
        if not check.at_goal(problem, after)[0]:
            leaves = Board(after.tobytes(), notation_of(puzzle))
            return Verdict("wrong", "the presses do not reach the goal", board, cost, leaves=leaves)
        (best,) = self.solver.results([board])
        return _judge_cost(best, cost, exact and counts.tolist() != list(evidence_of(best).counts or b""))

    def _impossible(self, board: Board) -> Verdict:
        try:
            (unsolvable,) = refuted(self._equations, as_array([board]), self.solver.limits())
        except GaveUp as stop:
            return Verdict("unproved", f"{stop} before the board was proved solvable or not", board)
        if not unsolvable:
            return Verdict("wrong", "the board is not impossible", board)
        return Verdict("cheapest", "the board is indeed impossible", board)


def _judge_cost(best: Result, cost: int, differs: bool) -> Verdict:
    if best.status == "unsolvable" or cost < (best.bound or 0):
        proved = "that there is no solution" if best.bound is None else f"that none costs less than {best.bound}"
        raise check.WrongAnswer(f"the answer works at a cost of {cost}, but {best.backend} claimed {proved}")
    if best.cost is not None and cost > best.cost:
        if best.status != "optimal":
            return Verdict("costly", f"it works, but costs at least {cost - best.cost} too much", best.board, cost)
        reason = f"it works, but costs {cost - best.cost} too much: {cost}, where {best.cost} will do"
        return Verdict("costly", reason, best.board, cost, cost - best.cost)
    if best.status != "optimal":
        reason = f"it works, but {evidence_of(best).reason} before the least cost was proved"
        return Verdict("unproved", reason, best.board, cost)
    if differs:
        return Verdict(
            "tie",
            f"it is as cheap as any, but the tie-break '{best.puzzle.tie_break}' picks another",
            best.board,
            cost,
            0,
        )
    return Verdict("cheapest", f"it works, and nothing costs less than {cost}", best.board, cost, 0)
