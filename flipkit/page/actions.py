"""What the page can ask, as functions from JSON to JSON. Every rule of play is applied here, never in the browser."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import flipkit
from flipkit.jobs.sampling import Sampler
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.play import Jam, follow
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, layout_of, notation_of, problem_of
from flipkit.model.quotas import NO_MOST
from flipkit.model.result import evidence_of
from flipkit.model.values import items, whole_number
from flipkit.page import teaching
from flipkit.page.builder import PuzzleBuilder
from flipkit.page.description import Json, describe, picture
from flipkit.views.jams import cause_of, shortfall

TIME_LIMIT = 10
PARS_TIME_LIMIT = 3
MOST_RUNS = 50_000


class Request:
    """A posted object, with the puzzle and the board that it carries."""

    def __init__(self, builder: PuzzleBuilder, body: Json) -> None:
        self.builder = builder
        self.get = body.get

    def puzzle(self) -> Puzzle:
        return self.builder.puzzle(self.get("puzzle"), self.get("changes", {}))

    def board(self) -> Board:
        board = self.get("board")
        if not isinstance(board, str | list):
            raise PuzzleError("give 'board' as board text, or as a list of states")
        return notation_of(self.puzzle()).board(board)

    def earlier(self) -> list[tuple[int, int]]:
        """The runs that led to the board. They have used up some of the quotas."""
        return _runs(self.puzzle(), self.get("earlier", [])) if problem_of(self.puzzle()).quotas else []


Action = Callable[[Request], Json]


def answer(action: Action, builder: PuzzleBuilder, body: Any) -> Json:
    if not isinstance(body, dict):
        raise PuzzleError("send a JSON object")
    return action(Request(builder, body))


def first(request: Request) -> Json:
    """The puzzle named on the command line, if any."""
    return {"puzzle": request.builder.first_text}


def gallery(request: Request) -> Json:
    """The bundled puzzles, each with a board to show it by."""
    entries = {}
    for name in flipkit.bundled():
        puzzle = request.builder.puzzle(name, {})
        (board,) = Sampler(problem_of(puzzle), seed=1).boards(1)
        entries[name] = {
            "name": puzzle.name,
            "description": puzzle.description,
            "picture": picture(puzzle),
            "board": board.tolist(),
        }
    return entries


def play(request: Request) -> Json:
    """The board after some runs of moves, or why one cannot be made; and the steps of the last move."""
    puzzle = request.puzzle()
    problem = problem_of(puzzle)
    start = np.array(request.board())
    runs = _runs(puzzle, request.get("runs", []))
    earlier = request.earlier()
    board, jam = follow(replace(problem, quotas=problem.quotas.after(earlier)) if earlier else problem, start, runs)
    return {
        "board": board.tolist(),
        "text": notation_of(puzzle).write(board.tolist()),
        "missed": np.flatnonzero(check.missed(problem, board[None])).tolist(),
        "steps": np.column_stack(problem.effect(runs[-1][0])).tolist() if runs else [],
        "refusal": _refusal(puzzle, jam) if jam else None,
        "shortfall": shortfall(puzzle, earlier + runs),
    }


def _runs(puzzle: Puzzle, posted: Any) -> list[tuple[int, int]]:
    """The posted runs, checked. Each is a move and how many times it is made."""
    problem = problem_of(puzzle)
    runs = items(posted, "runs")
    if not all(isinstance(run, list) and len(run) == 2 for run in runs):
        raise PuzzleError("give each run as a move, and how often it is made")
    last = problem.switches - 1
    runs = [(whole_number(move, "a move", ~last, last), whole_number(n, "a count", 1, 2**48)) for move, n in runs]
    # Conditions are tested before each press. Without them, a run of any length is replayed in one step.
    replay_steps = sum(times for _, times in runs) if problem.minds_every_board else len(runs)
    if replay_steps > MOST_RUNS:
        raise PuzzleError(f"these are too many presses: the limit is {MOST_RUNS:,}")
    return runs


def _refusal(puzzle: Puzzle, jam: Jam) -> str:
    if not jam.number:
        return f"Nothing can be pressed: {cause_of(puzzle, jam)}."
    return f"{layout_of(puzzle).switch_names[switch_of(jam.move)]} cannot be pressed: {cause_of(puzzle, jam)}."


def solve(request: Request) -> Json:
    puzzle = request.puzzle().replace(closest=True) if request.get("closest") else request.puzzle()
    if earlier := request.earlier():
        puzzle = _with_quotas_left(puzzle, earlier)
    result = flipkit.solve(puzzle, list(request.board()), time_limit=TIME_LIMIT)
    evidence = evidence_of(result)
    return {
        "status": result.status,
        "cost": result.cost,
        "runs": list(evidence.runs()),
        "missed": evidence.missed or [],
        "weights": list(evidence.weights or ()),
        "sentence": flipkit.explain(result),
    }


def _with_quotas_left(puzzle: Puzzle, runs: list[tuple[int, int]]) -> Puzzle:
    """The puzzle for the rest of a game in which these runs have been made."""
    left, names = problem_of(puzzle).quotas.after(runs), layout_of(puzzle).switch_names
    quotas = []
    for quota, (least, most) in enumerate(zip(left.least.tolist(), left.most.tolist(), strict=True)):
        entry = {"switches": [names[switch] for switch in left.group(quota)], "at-least": least}
        quotas.append(entry if most == NO_MOST else entry | {"at-most": most})
    return puzzle.replace(quotas=quotas)


def level(request: Request) -> Json:
    try:
        (board,) = flipkit.generate(request.puzzle(), par=request.get("par"), time_limit=TIME_LIMIT)
    except TimeoutError:
        advice = "a smaller board" if request.get("par") is None else "a lower par, or leave the par empty"
        raise TimeoutError(f"no such level was found in {TIME_LIMIT} seconds; try {advice}") from None
    return {"board": list(board)}


def pars(request: Request) -> Json:
    """Which pars exist, as far as a short search can tell."""
    puzzle = request.puzzle()
    try:
        found = flipkit.analyze(puzzle, worst=True, time_limit=PARS_TIME_LIMIT)
    except (PuzzleError, TimeoutError):
        return {"sentence": "The highest par of this puzzle is not known. Low pars are the quickest to make."}
    if not found.worst_bound:
        return {"sentence": "There are no levels: every board is solved already, or impossible."}
    if found.worst != found.worst_bound:
        return {"sentence": f"The highest par is between {found.worst:,} and {found.worst_bound:,}."}
    gaps = ", though costs may leave gaps" if (problem_of(puzzle).costs > 1).any() else ""
    return {"sentence": f"Pars run from 1 to {found.worst:,}{gaps}."}


def save(request: Request) -> Json:
    """The puzzle's file, with the board as its start."""
    return {"text": flipkit.export(request.puzzle(), request.board(), to="yaml")}


def begin(request: Request) -> Json:
    """A new puzzle for the player to teach."""
    puzzle = teaching.untaught(*map(request.get, ("rows", "columns", "states", "buttons")))
    return {"puzzle": flipkit.export(puzzle, to="yaml")}


def teach(request: Request) -> Json:
    """The puzzle with one step of one switch changed."""
    puzzle = teaching.taught(request.puzzle(), *map(request.get, ("switch", "light", "step")))
    return {"puzzle": flipkit.export(puzzle, to="yaml")}


ACTIONS: dict[str, Action] = {"describe": lambda request: describe(request.puzzle())} | {
    action.__name__: action for action in (first, gallery, play, solve, level, pars, save, begin, teach)
}
