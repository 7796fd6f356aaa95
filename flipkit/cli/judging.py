"""The commands that judge answers: crosscheck, of the back ends, and verify, of somebody else."""

import json
from collections.abc import Iterable
from itertools import repeat
from typing import Annotated

import typer

import flipkit
from flipkit.backends.catalogue import BACKENDS
from flipkit.cli.console import (
    Exit,
    Format,
    Ticker,
    board_name,
    note,
    one_line,
    printable_rows,
)
from flipkit.cli.inputs import STDIN, BoardArguments, FormatOption, PuzzleArguments, Seed, TimeLimit, readable
from flipkit.cli.solving import searching
from flipkit.formats.answers import Answers, heading
from flipkit.formats.files import lines_of
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, plural, printable
from flipkit.model.puzzle import Puzzle
from flipkit.views.words import steps

OUTCOMES = {"agree": Exit.OK, "undecided": Exit.UNPROVED, "disagree": Exit.DISAGREEMENT}
RULINGS = {"cheapest": Exit.OK, "unproved": Exit.UNPROVED}


def crosscheck(
    arguments: PuzzleArguments,
    given: BoardArguments,
    random: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Make N boards, half or more solvable.")
    ] = None,
    seed: Seed = None,
    backends: Annotated[
        str | None, typer.Option(metavar="A,B", help="The back ends to compare. By default they suit the puzzle.")
    ] = None,
    time_limit: TimeLimit = 10,
    format: FormatOption = None,
) -> Exit:
    """Solve with several back ends, and compare status, cost and presses."""
    boards: dict[Puzzle, Iterable[Board]]
    if random is None:
        if seed is not None:
            raise PuzzleError("--seed is for the boards that --random makes; add --random N")
        pack = given.load(arguments)
        boards, puzzles = {puzzle: pack.boards_of(puzzle) for puzzle in pack.counts}, pack.puzzles()
    elif given.given:
        raise PuzzleError("give boards or --random, not both")
    else:
        puzzle = arguments.load()
        boards, puzzles = {puzzle: flipkit.random_boards(puzzle, random, seed=seed)}, repeat(puzzle, random)
    answers, code, done = {puzzle: Answers(puzzle) for puzzle in boards}, Exit.OK, 0
    with Ticker(lambda: f"{plural(done, 'board')} done") as ticker:
        names = None if backends is None else backends.split(",")
        comparisons = {
            puzzle: flipkit.crosscheck(puzzle, own, time_limit=time_limit, backends=names)
            for puzzle, own in boards.items()
        }
        for done, puzzle in enumerate(puzzles, 1):
            comparison = next(comparisons[puzzle])
            write = _comparison_json if format == Format.JSON else _comparison_text
            ticker.write(write(done, comparison, answers[puzzle]))
            code = max(code, OUTCOMES[comparison.outcome])
    if code == Exit.UNPROVED:
        note("fewer than two back ends finished some board; a longer --time-limit may help")
    return code


def _comparison_json(number: int, comparison: "flipkit.Comparison", answers: Answers) -> str:
    results = ", ".join(f'"{name}": {{{answers.fields(result)}}}' for name, result in comparison.results.items())
    rest = {
        "start": printable(one_line(comparison.board)),
        "refused": dict(comparison.refused),
        "faulty": dict(comparison.faulty),
    }
    agree = f'"agree": {json.dumps(comparison.outcome == "agree")}'
    return f'{{{heading(number, comparison.board.title)}, {agree}, "results": {{{results}}}, {json.dumps(rest)[1:]}\n'


def _comparison_text(number: int, comparison: "flipkit.Comparison", _: Answers) -> str:
    said = dict.fromkeys(comparison.refused, "cannot take this puzzle") | dict(comparison.faulty)
    for name, result in comparison.results.items():
        cost = f"cost {result.cost}" + (f" missing {len(result.missed)}" if result.missed else "")
        said[name] = {"optimal": cost, "unsolvable": "unsolvable"}.get(result.status, "gave up")
    line = f"{board_name(number, comparison.board)}: {comparison.outcome}"
    names = [name for name in BACKENDS if name in said]
    if comparison.outcome != "disagree":
        return f"{line} ({', '.join(f'{name}: {said[name]}' for name in names)})\n"
    for name, result in comparison.results.items():
        said[name] += f", presses {printable(' '.join(steps(result)))}" if result.presses else ""
    lines = [f"{line} on {printable(one_line(comparison.board))}", *(f"  {name}: {said[name]}" for name in names)]
    return "\n".join(lines) + "\n"


def verify(
    arguments: PuzzleArguments,
    given: BoardArguments,
    presses: Annotated[str, typer.Option(metavar="FILE", help="An answer a board, as plain, grid or json; or -.")],
    exact: Annotated[bool, typer.Option("--exact", help="Also demand the tie-break.")] = False,
    time_limit: TimeLimit = None,
    format: FormatOption = None,
) -> Exit:
    """Judge somebody else's answers: wrong, too costly, or cheapest."""
    from flipkit.formats.claims import read_claims
    from flipkit.jobs.verify import Judge

    if presses == given.boards == "-":
        raise PuzzleError("the boards and --presses cannot both come from standard input; put one in a file")
    source = STDIN if presses == "-" else presses
    with readable(presses) as file:
        text = "\n".join(lines_of(file, source))
    pack = given.load(arguments)
    puzzles = list(pack.puzzles())
    claims = read_claims(puzzles, text, Place(source, 1))
    if len(claims) != len(pack):
        found = f"{plural(len(claims), 'answer')} for {plural(len(pack), 'board')}"
        raise PuzzleError(f"{found}; give one answer for each board", Place(source))
    judges = {puzzle: Judge(puzzle, time_limit) for puzzle in pack.counts}
    judge, code, done = judges[puzzles[0]], Exit.OK, 0
    with Ticker(lambda: searching(judge.solver, done, len(pack))) as ticker:
        for done, (puzzle, board, claim) in enumerate(zip(puzzles, pack, claims, strict=True), 1):
            judge = judges[puzzle]
            verdict = judge.verdict(board, claim, exact)
            ticker.write((_verdict_json if format == Format.JSON else _verdict_text)(done, verdict))
            code = max(code, RULINGS.get(verdict.status, Exit.DISAGREEMENT))
    return code


def _verdict_json(number: int, verdict: "flipkit.Verdict") -> str:
    fields = {"verdict": verdict.status, "reason": verdict.reason, "cost": verdict.cost, "excess": verdict.excess}
    fields["leaves"] = None if verdict.leaves is None else printable(one_line(verdict.leaves))
    return f"{{{heading(number, verdict.board.title)}, {json.dumps(fields)[1:]}\n"


def _verdict_text(number: int, verdict: "flipkit.Verdict") -> str:
    line = f"{board_name(number, verdict.board)}: {verdict.status}: {printable(verdict.reason)}"
    if verdict.leaves is None:
        return f"{line}\n"
    return f"{line}; they leave\n{printable_rows(verdict.leaves)}"
