"""The commands that judge answers: `crosscheck` judges those of the back ends, and `verify` somebody else's."""

from collections.abc import Iterable
from itertools import repeat
from typing import Annotated

import typer

import flipkit
from flipkit.backends.catalogue import BACKENDS
from flipkit.cli.board_arguments import STDIN, BoardArguments, bytes_of
from flipkit.cli.console import (
    Exit,
    Format,
    Ticker,
    board_name,
    note,
    one_line,
    printable_rows,
)
from flipkit.cli.options import Seed, TimeLimit
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.cli.solvers import progress_line
from flipkit.formats.answers import Answers, heading, json_line, json_members
from flipkit.formats.files import decoded
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, plural, printable
from flipkit.model.puzzle import Puzzle
from flipkit.views.words import steps

EXIT_BY_OUTCOME = {"agree": Exit.OK, "undecided": Exit.UNPROVED, "disagree": Exit.DISAGREEMENT}
EXIT_BY_RULING = {"cheapest": Exit.OK, "unproved": Exit.UNPROVED}

TextOrJson = Annotated[Format | None, typer.Option(help="json, or else lines of text.")]


def crosscheck(
    arguments: PuzzleArguments,
    board_arguments: BoardArguments,
    random: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Make N boards, half or more solvable.")
    ] = None,
    seed: Seed = None,
    backends: Annotated[
        str | None, typer.Option(metavar="A,B", help="The back ends to compare. By default they suit the puzzle.")
    ] = None,
    time_limit: TimeLimit = 10,
    format: TextOrJson = None,
) -> Exit:
    """Solve with several back ends, and compare status, cost and presses."""
    boards: dict[Puzzle, Iterable[Board]]
    if random is None:
        if seed is not None:
            raise PuzzleError("--seed is for the boards that --random makes; add --random N")
        pack = board_arguments.load(arguments)
        boards = {puzzle: pack.boards_of(puzzle) for puzzle in pack.counts}
        puzzles = pack.puzzles()  # each board's, in the order of the pack
    elif board_arguments.any_given:
        raise PuzzleError("give boards or --random, not both")
    else:
        puzzle = arguments.load()
        boards = {puzzle: flipkit.random_boards(puzzle, random, seed=seed)}
        puzzles = repeat(puzzle, random)
    answers = {puzzle: Answers(puzzle) for puzzle in boards}
    code = Exit.OK
    done = 0
    with Ticker(lambda: f"{plural(done, 'board')} done") as ticker:
        names = None if backends is None else backends.split(",")
        comparisons = {
            puzzle: flipkit.crosscheck(puzzle, its_boards, time_limit=time_limit, backends=names)
            for puzzle, its_boards in boards.items()
        }
        for done, puzzle in enumerate(puzzles, 1):
            comparison = next(comparisons[puzzle])
            if format == Format.JSON:
                ticker.write(_comparison_json(done, comparison, answers[puzzle]))
            else:
                ticker.write(_comparison_text(done, comparison))
            code = max(code, EXIT_BY_OUTCOME[comparison.outcome])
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
    return json_line(
        heading(number, comparison.board.title),
        json_members({"agree": comparison.outcome == "agree"}),
        f'"results": {{{results}}}',
        json_members(rest),
    )


def _comparison_text(number: int, comparison: "flipkit.Comparison") -> str:
    summaries = dict.fromkeys(comparison.refused, "cannot take this puzzle") | dict(comparison.faulty)
    for name, result in comparison.results.items():
        cost = f"cost {result.cost}" + (f" missing {len(result.missed)}" if result.missed else "")
        summaries[name] = {"optimal": cost, "unsolvable": "unsolvable"}.get(result.status, "gave up")
    line = f"{board_name(number, comparison.board)}: {comparison.outcome}"
    names = [name for name in BACKENDS | summaries if name in summaries]
    if comparison.outcome != "disagree":
        return f"{line} ({', '.join(f'{name}: {summaries[name]}' for name in names)})\n"
    for name, result in comparison.results.items():
        if result.presses:
            summaries[name] += f", presses {printable(' '.join(steps(result)))}"
    lines = [f"{line} on {printable(one_line(comparison.board))}", *(f"  {name}: {summaries[name]}" for name in names)]
    return "\n".join(lines) + "\n"


def verify(
    arguments: PuzzleArguments,
    board_arguments: BoardArguments,
    presses: Annotated[str, typer.Option(metavar="FILE", help="An answer a board, as plain, grid or json; or -.")],
    exact: Annotated[bool, typer.Option("--exact", help="Also demand the tie-break.")] = False,
    time_limit: TimeLimit = None,
    format: TextOrJson = None,
) -> Exit:
    """Judge somebody else's answers: wrong, too costly, or cheapest."""
    from flipkit.formats.claims import read_claims
    from flipkit.jobs.verify import Judge

    has_no_boards = not board_arguments.any_given and arguments.declared_start is None
    if presses == "-" and (board_arguments.boards == "-" or has_no_boards):
        raise PuzzleError("the boards and --presses cannot both come from standard input; put one in a file")
    source = STDIN if presses == "-" else presses
    text = decoded(bytes_of(presses), source)
    pack = board_arguments.load(arguments)
    puzzles = list(pack.puzzles())
    claims = read_claims(puzzles, text, Place(source, 1))
    if len(claims) != len(pack):
        found = f"{plural(len(claims), 'answer')} for {plural(len(pack), 'board')}"
        raise PuzzleError(f"{found}; give one answer for each board", Place(source))
    judges = {puzzle: Judge(puzzle, time_limit, exact) for puzzle in pack.counts}
    judge = judges[puzzles[0]]
    write = _verdict_json if format == Format.JSON else _verdict_text
    code = Exit.OK
    done = 0
    with Ticker(lambda: progress_line(judge.solver, done, len(pack))) as ticker:
        for done, (puzzle, board, claim) in enumerate(zip(puzzles, pack, claims, strict=True), 1):
            judge = judges[puzzle]
            verdict = judge.verdict(board, claim)
            ticker.write(write(done, verdict))
            code = max(code, EXIT_BY_RULING.get(verdict.status, Exit.DISAGREEMENT))
    return code


def _verdict_json(number: int, verdict: "flipkit.Verdict") -> str:
    fields = {"verdict": verdict.status, "reason": verdict.reason, "cost": verdict.cost, "excess": verdict.excess}
    fields["leaves"] = None if verdict.leaves is None else printable(one_line(verdict.leaves))
    return json_line(heading(number, verdict.board.title), json_members(fields))


def _verdict_text(number: int, verdict: "flipkit.Verdict") -> str:
    line = f"{board_name(number, verdict.board)}: {verdict.status}: {printable(verdict.reason)}"
    if verdict.leaves is None:
        return f"{line}\n"
    return f"{line}; they leave\n{printable_rows(verdict.leaves)}"
