"""Judging somebody else's answer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from flipkit.backends.watch import GaveUp, Watch
from flipkit.formats.claims import Claim, read_claims
from flipkit.jobs.solve import Solver, as_array, board_of
from flipkit.model import check
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import Place, PuzzleError, plural
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result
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
    solver = Solver(puzzle, time_limit=time_limit)
    return judge(solver, board_of(puzzle, board), _claim(puzzle, presses), exact)


def _claim(puzzle: Puzzle, presses: str | Iterable[Label] | Mapping[Label, int] | None) -> Claim:
    find = puzzle._layout.switch_names.find
    if presses is None:
        return "impossible"
    if isinstance(presses, Mapping):
        return Counter({find(switch): whole_number(count, "a count", 0, 10**9) for switch, count in presses.items()})
    if not isinstance(presses, str):
        return Counter(map(find, items(presses, "presses")))
    claims = read_claims(puzzle, presses, Place("the answer", 1))
    if len(claims) != 1:
        raise PuzzleError(f"the text holds {plural(len(claims), 'answer')}; give one")
    return claims[0]


def judge(solver: Solver, board: Board, claim: Claim, exact: bool) -> Verdict:
    puzzle = solver.puzzle
    if claim == "unknown":
        return Verdict("wrong", "no answer is given", board)
    if claim == "impossible":
        return _judge_impossible(solver, board)
    counts = np.zeros(len(puzzle.switches), np.int64)
    counts[list(claim)] = list(claim.values())
    cost = int(counts @ puzzle._costs)
    if len(locked := np.flatnonzero(counts * puzzle._locked)):
        return Verdict("wrong", f"it presses {puzzle._layout.switch_names[locked[0]]}, which is locked", board, cost)
    after = check.replay(puzzle, as_array([board]), counts[None] % puzzle.states)
    if not check.at_goal(puzzle, after)[0]:
        leaves = Board(after.tobytes(), puzzle._notation)
        return Verdict("wrong", "the presses do not reach the goal", board, cost, leaves=leaves)
    (best,) = solver.results([board])
    return _judge_cost(best, cost, exact and counts.tolist() != list(best._counts or b""))


def _judge_impossible(solver: Solver, board: Board) -> Verdict:
    try:
        (unsolvable,) = solver.unsolvable(as_array([board]), Watch(solver.time_limit))
    except GaveUp:
        return Verdict("unproved", "time ran out before the board was proved solvable or not", board)
    if not unsolvable:
        return Verdict("wrong", "the board is not impossible", board)
    return Verdict("cheapest", "the board is indeed impossible", board)


def _judge_cost(best: Result, cost: int, differs: bool) -> Verdict:
    if best.cost is not None and cost > best.cost:
        if best.status != "optimal":
            return Verdict("costly", f"it works, but costs at least {cost - best.cost} too much", best.board, cost)
        reason = f"it works, but costs {cost - best.cost} too much: {cost}, where {best.cost} will do"
        return Verdict("costly", reason, best.board, cost, cost - best.cost)
    if best.status != "optimal":
        return Verdict("unproved", "it works, but time ran out before the least cost was proved", best.board, cost)
    if differs:
        return Verdict(
            "tie",
            f"it is as cheap as any, but the tie-break '{best.puzzle.tie_break}' picks another",
            best.board,
            cost,
            0,
        )
    return Verdict("cheapest", f"it works, and nothing costs less than {cost}", best.board, cost, 0)
