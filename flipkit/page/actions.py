"""What the page can ask, as functions from JSON to JSON. Every rule of play is applied here, never in the browser."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import flipkit
from flipkit.backends.shared.tools import IN_BROWSER
from flipkit.formats.files import decoded
from flipkit.jobs.generate import practice_level
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solver import Solver
from flipkit.jobs.standing import stop_waiting
from flipkit.model import check
from flipkit.model.errors import PuzzleError
from flipkit.model.play import Jam, follow
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, midway
from flipkit.model.result import PROVED, Result
from flipkit.model.rulebook import unmet, why_not
from flipkit.page import teaching
from flipkit.page.builder import PuzzleBuilder, source_of
from flipkit.page.description import describe, picture
from flipkit.page.notes import caveat, file_name, in_plain_words, too_much
from flipkit.page.pasted_pieces import pictures_in
from flipkit.page.request import Json, Request
from flipkit.page.screenshots import locate, recognise
from flipkit.page.trials import next_trial

TIME_LIMIT = 20 if IN_BROWSER else 10  # seconds; a browser solves more slowly
PARS_TIME_LIMIT = 3

Action = Callable[[Request], Json]


def answer(action: Action, builder: PuzzleBuilder, body: Any) -> Json:
    if not isinstance(body, dict):
        raise PuzzleError("send a JSON object")
    try:
        return action(Request(builder, body))
    except PuzzleError as error:
        raise PuzzleError(in_plain_words(str(error))) from None


def first(request: Request) -> Json:
    """The puzzle named on the command line, if any."""
    return {"puzzle": request.builder.first_text}


def gallery(request: Request) -> Json:
    """The bundled puzzles, each with a board to show it by."""
    entries = {}
    for name in flipkit.bundled():
        puzzle = request.builder.puzzle(name, {})
        (board,) = Sampler(puzzle.problem, seed=1).boards(1)
        entries[name] = {
            "name": puzzle.name,
            "description": puzzle.description,
            "picture": picture(puzzle, with_buttons=not puzzle.layout.pieces),
            "board": board.tolist(),
        }
    return entries


def play(request: Request) -> Json:
    """The board after some runs of moves, or why one cannot be made; and the steps of the last move."""
    puzzle = request.puzzle()
    problem = puzzle.problem
    start = np.array(request.board())
    runs = request.runs()
    earlier = request.earlier()
    board, jam = follow(problem.after(earlier) if earlier else problem, start, runs)
    return {
        "board": board.tolist(),
        "text": puzzle.notation.write(board.tolist()),
        "missed": np.flatnonzero(check.missed(problem, board[None])).tolist(),
        "steps": np.column_stack(problem.effect(runs[-1][0])).tolist() if runs else [],
        "refusal": in_plain_words(_refusal(puzzle, jam)) if jam else None,
        "shortfall": in_plain_words(unmet(puzzle, earlier + runs)),
    }


def _refusal(puzzle: Puzzle, jam: Jam) -> str:
    if not jam.number:
        return f"Nothing can be pressed: {why_not(puzzle, jam)}."
    return f"{puzzle.layout.switch_names[switch_of(jam.move)]} cannot be pressed: {why_not(puzzle, jam)}."


def solve(request: Request) -> Json:
    """If the switches seen so far are too few, `trial` is the one to try next."""
    result = _result(request)
    if result.evidence.only_tie_is_open:  # to a player, one cheapest answer is as good as another
        result = replace(result, status="optimal", evidence=result.evidence._replace(only_tie_is_open=False))
    evidence = result.evidence
    return {
        "status": result.status,
        "cost": result.cost,
        "runs": list(evidence.runs()),
        "missed": evidence.missed or [],
        "weights": list(evidence.weights or ()),
        "sentence": in_plain_words(flipkit.explain(result)) + caveat(result.puzzle),
        "advice": "" if result.status in PROVED else _advice(request),
        **(trial(request) if result.status == "unsolvable" else {}),
    }


def working(request: Request) -> Json:
    note = "Your earlier presses count towards the rules too.\n\n" if request.earlier() else ""
    return {"text": note + flipkit.explain(_result(request), working=True)}


def _result(request: Request) -> Result:
    puzzle = request.puzzle().replace(closest=True) if request.get("closest") else request.puzzle()
    if earlier := request.earlier():
        puzzle = midway(puzzle, earlier)
    board = puzzle.notation.board(list(request.board()))
    try:
        (result,) = Solver(puzzle, time_limit=TIME_LIMIT, on_long_tie=stop_waiting).results([board])
    except (PuzzleError, MemoryError):  # the puzzle and the board are sound, so no method here has room for them
        raise PuzzleError(_advice(request)) from None
    return result


def _advice(request: Request) -> str:
    return too_much(request.puzzle(), is_closest=bool(request.get("closest")))


def level(request: Request) -> Json:
    try:
        board = practice_level(request.puzzle(), request.get("par"), TIME_LIMIT)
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
    gaps = ", though costs may leave gaps" if (puzzle.problem.costs > 1).any() else ""
    return {"sentence": f"Pars run from 1 to {found.worst:,}{gaps}."}


def save(request: Request) -> Json:
    """The puzzle's file, with the board as its start."""
    puzzle = request.puzzle()
    return {"name": file_name(puzzle), "text": flipkit.export(puzzle, request.board(), to="yaml")}


def decode(request: Request) -> Json:
    """The text of a file, in whatever encoding it was saved."""
    return {"text": decoded(request.data(), "the file")}


def pieces(request: Request) -> Json:
    """The picture of each piece in a text."""
    if not isinstance(text := request.get("text"), str):
        raise PuzzleError("give 'text' as text")
    return {"pictures": pictures_in(text)}


def forget(request: Request) -> Json:
    return source_of(teaching.forgotten(request.puzzle()))


def rearrange(request: Request) -> Json:
    wanted = teaching.Arrangement.checked(*map(request.get, teaching.Arrangement._fields))
    return source_of(teaching.rearranged(request.puzzle(), wanted))


def observe(request: Request) -> Json:
    """The puzzle in which `move` turns `board` into `after`."""
    move = request.move(request.get("move"))
    return source_of(teaching.observed(request.puzzle(), move, request.board(), request.board("after")))


def trial(request: Request) -> Json:
    found = next_trial(request.puzzle(), tuple(request.board()), request.jams())
    return {"trial": found and found._asdict()}


ACTIONS: dict[str, Action] = {
    "describe": lambda request: describe(request.puzzle()),
    **{action.__name__: action for action in (first, gallery, play, solve, working, level, pars)},
    **{action.__name__: action for action in (save, decode, pieces, locate, recognise)},
    **{action.__name__: action for action in (forget, rearrange, observe, trial)},
}
