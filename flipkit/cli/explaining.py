"""The `explain` command."""

from enum import StrEnum
from typing import Annotated

import typer

from flipkit.cli.board_arguments import BoardArguments
from flipkit.cli.console import EXIT_BY_STATUS, Exit, Ticker, board_name
from flipkit.cli.options import TimeLimit
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.cli.solvers import BACKEND_HELP, TIE_REMEDY, Solvers, progress_line
from flipkit.jobs.solver import Solver
from flipkit.jobs.standing import telling_once

WorkingFormat = StrEnum("WorkingFormat", ["pretty", "plain", "json"])


def explain(
    arguments: PuzzleArguments,
    board_arguments: BoardArguments,
    backend: Annotated[
        str, typer.Option(metavar="NAME", help=f"{BACKEND_HELP} With sat or enumerate, show what it did.")
    ] = "auto",
    time_limit: TimeLimit = None,
    format: Annotated[
        WorkingFormat, typer.Option(help="Text, which is the same in pretty and plain; or json.")
    ] = WorkingFormat.plain,
) -> Exit:
    """Show the working: why each board's answer is the answer."""
    from flipkit.formats.working_json import as_json
    from flipkit.jobs.working_facts import working_of
    from flipkit.views.working import text_of

    pack = board_arguments.load(arguments)
    tell = telling_once(TIE_REMEDY)
    solvers = Solvers(pack, lambda puzzle: Solver(puzzle, backend, time_limit, on_long_tie=tell))
    code, done = Exit.OK, 0
    with Ticker(lambda: progress_line(solvers.current, done, len(pack))) as ticker:
        for done, result in enumerate(solvers.results(), 1):
            working = working_of(result)
            if format == "json":
                ticker.write(as_json(working, done))
            else:
                heading = "B" + board_name(done, result.board)[1:] if len(pack) > 1 else None
                gap = "\n\n" if done > 1 else ""
                ticker.write(gap + text_of(working, heading))
            code = max(code, EXIT_BY_STATUS[result.status])
    return code
