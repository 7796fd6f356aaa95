"""The `solve` command."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from flipkit.backends.shared.tools import compiles
from flipkit.backends.shared.work import Stats
from flipkit.cli.board_arguments import BoardArguments
from flipkit.cli.console import (
    EXIT_BY_STATUS,
    Exit,
    Format,
    Ticker,
    board_name,
    chosen_format,
    note,
    rendered,
    rich_console,
)
from flipkit.cli.options import FormatOption, TimeLimit
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.cli.solvers import BACKEND_HELP, TIE_REMEDY, Solvers, progress_line
from flipkit.formats.answers import Answers, count_rows
from flipkit.formats.pack import Pack
from flipkit.jobs.solver import Solver
from flipkit.jobs.standing import telling_once
from flipkit.jobs.user_limits import checked_limits
from flipkit.model.errors import Place, PuzzleError
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result

Numbered = tuple[int, int, Result]  # the board's number, the solution's number (0 without --all), and the result


def solve(
    arguments: PuzzleArguments,
    board_arguments: BoardArguments,
    backend: Annotated[str, typer.Option(metavar="NAME", help=BACKEND_HELP)] = "auto",
    time_limit: TimeLimit = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="By default, one for each core.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every cheapest solution, in tie-break order.")] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="With --all, stop after N.")] = None,
    stats: Annotated[bool, typer.Option("--stats", help="Say which methods ran, why, and what each spent.")] = False,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a long search here, and go on from it.", readable=False)
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Search on a Dask cluster.")] = None,
    format: FormatOption = None,
) -> Exit:
    """Find the cheapest solution of each board, or prove that there is none."""
    if limit and not every:
        raise PuzzleError("--limit counts the solutions that --all lists; add --all")
    pack = board_arguments.load(arguments)
    format = chosen_format(format)
    if checkpoint and len(pack) > 1:
        raise PuzzleError(
            f"a checkpoint holds the search of one board, not {len(pack):,}; give one", Place("--checkpoint")
        )
    with ExitStack() as stack:
        executor = None
        if scheduler is not None:
            from flipkit.cli.cluster import connected

            executor = stack.enter_context(connected(scheduler))
        limits, tell = checked_limits(threads, executor), telling_once(TIE_REMEDY)
        solvers = Solvers(pack, lambda puzzle: Solver(puzzle, backend, time_limit, limits, checkpoint, tell))
        results = _numbered(solvers, every, limit, one_by_one=stats)  # a batch has no figures for each board
        code = _report(pack, solvers, results, format, stats)
    # Another method may have answered during a first compile. It is worth finishing, or each run would begin it again.
    sys.stdout.flush()
    for thread in compiles() if time_limit is None else ():
        thread.join()
    return code


def _report(pack: Pack, solvers: Solvers, results: Iterator[Numbered], format: Format, stats: bool) -> Exit:
    """Write each result as it comes, and then a summary of a pack if a person is watching."""
    writers = {puzzle: _writer(puzzle, format, len(pack)) for puzzle in pack.counts}
    summary = None
    if len(pack) > 1 and (format == Format.PRETTY or sys.stderr.isatty()):
        from flipkit.views.summary import Summary

        summary = Summary()
    code = Exit.OK
    done = 0
    gap = ""  # what goes before the next result
    with Ticker(lambda: progress_line(solvers.current, done, len(pack))) as ticker:
        for done, nth, result in results:
            text = writers[result.puzzle](done, nth, result)
            solver = solvers.current
            if stats:
                text = _with_stats(text, solver.stats, format, done)
            ticker.write(gap + text, flush=nth > 0 or not solver.in_bulk)
            code = max(code, EXIT_BY_STATUS[result.status])
            gap = "" if format == Format.JSON else "\n"
            if summary and nth <= 1:
                summary.add(done, result)
    if summary:
        console = rich_console(stderr=format != Format.PRETTY)
        sys.stdout.flush()
        console.file.write("\n" + rendered(console, summary.lines()))
    return code


def _numbered(solvers: Solvers, every: bool, limit: int | None, one_by_one: bool) -> Iterator[Numbered]:
    """The results to write. Boards may be solved in batches, unless `every` or `one_by_one` is set."""
    if not every and not one_by_one:
        return ((number, 0, result) for number, result in enumerate(solvers.results(), 1))
    most: int | None = 1
    if every:
        most = None if limit is None else min(limit, sys.maxsize)
    return (
        (number, nth if every else 0, result)
        for number, board in enumerate(solvers.boards(), 1)
        for nth, result in enumerate(solvers.current.cheapest(board, most), 1)
    )


def _with_stats(text: str, stats: Stats, format: Format, number: int) -> str:
    """A result's text with its figures. Programs read plain and grid, so for those the figures go to standard error."""
    if format == Format.JSON:
        tried = {
            name: {"seconds": round(effort.seconds, 4), "work": effort.work, "why": effort.why}
            for name, effort in stats.efforts.items()
        }
        figures = json.dumps({"finished": stats.method, "methods": tried})
        return text.removesuffix("}\n") + f', "stats": {figures}}}\n'
    heading = f"finished by {stats.method or 'no method'}"
    lines = [
        f"  {name}: {effort.seconds:.2f} s, work {effort.work:,}; {effort.why}"
        for name, effort in stats.efforts.items()
    ]
    if format == Format.PRETTY:
        return text + "".join(f"{line}\n" for line in [heading.capitalize(), *lines])
    for line in [f"board {number}: {heading}", *lines]:
        note(line)
    return text


def _writer(puzzle: Puzzle, format: Format, boards: int) -> Callable[[int, int, Result], str]:
    """A function that takes the three parts of a `Numbered`, and gives its text in this format."""
    answers = Answers(puzzle)
    if format == Format.JSON:
        return lambda number, _, result: answers.json(result, number)
    if format != Format.PRETTY:
        if format == Format.GRID:
            count_rows(puzzle)  # it refuses an ordered puzzle, before any work
        write = answers.plain if format == Format.PLAIN else answers.grid
        return lambda _, __, result: write(result)
    from flipkit.views.terminal import result_lines

    console = rich_console()

    def pretty(number: int, nth: int, result: Result) -> str:
        title = board_name(number, result.board) if boards > 1 else result.board.title or puzzle.name
        if nth and result.status == "optimal":
            title = f"{title}, solution {nth}" if title else f"solution {nth}"
        return rendered(console, result_lines(result, title[:1].upper() + title[1:], console.width))

    return pretty
