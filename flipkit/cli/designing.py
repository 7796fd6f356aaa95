"""The commands for designers and mathematicians: analyze, generate, draw and export."""

import json
import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flipkit
from flipkit.cli.console import EXITS, Exit, Format, Progress, chosen, note, rendered, rich_console
from flipkit.cli.inputs import BoardArguments, FormatOption, PuzzleArguments, Seed, TimeLimit
from flipkit.cli.solving import searching
from flipkit.formats.files import write_whole
from flipkit.jobs.solve import Solver
from flipkit.model.errors import Place, PuzzleError, magnitude, plural, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

Target = StrEnum("Target", ["cnf", "wcnf", "graphml"])
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.", readable=False)
]

MOST_PATTERNS = 8
MOST_PATTERN_CELLS = 10**7


def analyze(
    arguments: PuzzleArguments,
    distances: Annotated[bool, typer.Option("--distances", help="Also count the boards by least cost.")] = False,
    format: FormatOption = None,
) -> Exit:
    """Show the quiet patterns and the share of boards that can be solved."""
    puzzle, format = arguments.load(), chosen(format)
    with Progress(lambda: "working") as progress:
        analysis = flipkit.analyze(puzzle, distances=distances)
        facts = _facts(analysis)
        if format == Format.JSON:
            progress.write(json.dumps(facts) + "\n")
        elif format == Format.PRETTY:
            console = rich_console()
            progress.write(rendered(console, _report(analysis, console.width)))
        else:
            for key, value in facts.items():
                words = " ".join(map(str, value)) if isinstance(value, tuple) else printable(str(value))
                progress.write(f"{key}: {words}".rstrip() + "\n")
    return Exit.OK


def _facts(analysis: "flipkit.Analysis") -> dict[str, object]:
    puzzle = analysis.puzzle
    facts: dict[str, object] = {"switches": len(puzzle.switches), "lights": len(puzzle.lights), "states": puzzle.states}
    facts |= {key: getattr(analysis, key) for key in ("quiet", "invariant_factors", "solutions", "one_in")}
    if analysis.distances:
        hardest = str(analysis.hardest).replace("\n", "/")
        facts |= {"distances": analysis.distances, "worst": len(analysis.distances) - 1, "hardest": hardest}
    return facts


def _report(analysis: "flipkit.Analysis", width: int) -> Iterator["RenderableType"]:
    from rich.text import Text

    from flipkit.views import terminal

    puzzle, factors = analysis.puzzle, analysis.invariant_factors
    sizes = f"{plural(len(puzzle.lights), 'light')}, {plural(len(puzzle.switches), 'switch')}, {puzzle.states} states"
    yield Text(printable(f"{puzzle.name}: {sizes}" if puzzle.name else sizes), "bold")
    share = "Every board" if analysis.one_in == 1 else f"1 board in {magnitude(analysis.one_in)}"
    ways = "one way" if analysis.solutions == 1 else f"{magnitude(analysis.solutions)} ways"
    yield f"{share} can be solved, in {ways}."
    if not factors:
        yield "No presses are quiet."
    else:
        orders = ", ".join(f"{factors.count(order):,} of order {order}" for order in sorted(set(factors)))
        yield f"There are {magnitude(analysis.quiet)} quiet patterns: the sums of {orders}."
    if len(factors) * len(puzzle.switches) <= MOST_PATTERN_CELLS:
        for number, (order, pattern) in enumerate(zip(factors[:MOST_PATTERNS], analysis.patterns, strict=False), 1):
            yield Text(f"\nQuiet pattern {number} of {len(factors):,}, of order {order}", "bold")
            yield terminal.pattern_drawing(puzzle, pattern, width)
    if analysis.distances and analysis.hardest is not None:
        yield Text("\nSolvable boards by least cost", "bold")
        yield terminal.histogram({cost: boards for cost, boards in enumerate(analysis.distances) if boards})
        yield Text(f"\nThe worst case is {len(analysis.distances) - 1:,}. A board that attains it:", "bold")
        yield from map(printable, str(analysis.hardest).split("\n"))


def generate(
    arguments: PuzzleArguments,
    count: Annotated[int, typer.Option(metavar="N", help="How many distinct boards.")] = 1,
    seed: Seed = None,
    par: Annotated[str | None, typer.Option(metavar="P[..Q]", help="The proved least cost, or a range.")] = None,
    unique: Annotated[bool, typer.Option("--unique", help="Only boards with one cheapest solution.")] = False,
    unsolvable: Annotated[bool, typer.Option("--unsolvable", help="Only boards with no solution.")] = False,
    time_limit: TimeLimit = None,
) -> Exit:
    """Make new levels, drawn uniformly, as board text."""
    levels = flipkit.generate(
        arguments.load(), count, seed=seed, par=_par(par), unique=unique, unsolvable=unsolvable, time_limit=time_limit
    )
    done = 0
    try:
        with Progress(lambda: f"{done:,} of {plural(count, 'level')} made") as progress:
            for done, board in enumerate(levels, 1):
                progress.write("\n" * (done > 1) + "".join(f"{printable(row)}\n" for row in str(board).split("\n")))
    except (flipkit.Unattainable, TimeoutError) as error:
        note(str(error))
        return Exit.UNPROVED if isinstance(error, TimeoutError) else Exit.UNSOLVABLE
    return Exit.OK


def _par(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    ends = [end.strip() for end in text.split("..")]
    if len(ends) > 2 or not all(end.isdecimal() and len(end) < 30 for end in ends):
        raise PuzzleError("give a cost such as 7, or a range such as 5..9", Place("--par"))
    return int(ends[0]), int(ends[-1])


def draw(
    arguments: PuzzleArguments, given: BoardArguments, output: Output = None, time_limit: TimeLimit = None
) -> Exit:
    """Draw each board with its presses, or its certificate, as SVG."""
    from flipkit.views import svg

    _refuse_to_overwrite(output, arguments, given)
    if output and output.suffix.lower() not in (".svg", ""):
        raise PuzzleError("draw writes SVG; name the file .svg", Place(str(output)))
    puzzle, boards = given.load(arguments)
    svg.require_drawable(len(boards) * svg.size_of(puzzle))
    solver = Solver(puzzle, time_limit=time_limit)
    results: list[flipkit.Result] = []
    with Progress(lambda: searching(solver, len(results), len(boards))):
        results.extend(solver.results(boards))
        picture = flipkit.draw(*results)
    _save(picture, output)
    return max(EXITS[result.status] for result in results)


def export(
    arguments: PuzzleArguments,
    given: BoardArguments,
    to: Annotated[Target, typer.Option(help="CNF or WCNF for a board, or GraphML for the puzzle.")],
    output: Output = None,
) -> Exit:
    """Write a puzzle for other solvers and graph tools."""
    _refuse_to_overwrite(output, arguments, given)
    board = None
    if to == "graphml" and not given.given:
        puzzle = arguments.load()
    else:
        puzzle, boards = given.load(arguments)
        if len(boards) > 1:
            raise PuzzleError(f"a {to} file holds one board, not {len(boards):,}; give one")
        (board,) = boards
    with Progress(lambda: "working"):
        text = flipkit.export(puzzle, board, to=to)
    _save(text, output)
    return Exit.OK


def _refuse_to_overwrite(output: Path | None, arguments: PuzzleArguments, given: BoardArguments) -> None:
    for name in filter(None, [arguments.puzzle, given.boards]):
        if output and os.path.isfile(name) and os.path.isfile(output) and output.samefile(name):  # noqa: PTH113
            raise PuzzleError("this file is an input too; name another for the output", Place(str(output)))


def _save(text: str, output: Path | None) -> None:
    if output is None or str(output) == "-":
        sys.stdout.buffer.write(text.encode())
    else:
        write_whole(output, text)
