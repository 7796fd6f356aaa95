"""The `analyze` command."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stats
from flipkit.cli.console import (
    Exit,
    Format,
    Ticker,
    chosen_format,
    note,
    one_line,
    printable_rows,
    rendered,
    rich_console,
    share_done,
)
from flipkit.cli.options import FormatOption
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.model.errors import magnitude, plural, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from flipkit.jobs.analyze import Analysis

MOST_PATTERNS = 8
MOST_PATTERN_CELLS = 10**7
MOST_JSON_DIGITS = 4300  # Python's reader refuses the whole line over one longer number


def analyze(
    arguments: PuzzleArguments,
    distances: Annotated[bool, typer.Option("--distances", help="Also count the boards by least cost.")] = False,
    worst: Annotated[bool, typer.Option("--worst", help="Also find the hardest board, without that count.")] = False,
    time_limit: Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up after this long.")] = None,
    format: FormatOption = None,
) -> Exit:
    """Show the quiet patterns and the share of boards that can be solved."""
    from flipkit.jobs.analyze import analyze_within
    from flipkit.jobs.user_limits import checked_time_limit

    puzzle = arguments.load()
    format = chosen_format(format)
    stats = Stats()
    try:
        with Ticker(lambda: share_done(stats) or "working") as ticker:
            limits = Limits().from_now(checked_time_limit(time_limit))
            analysis = analyze_within(puzzle, distances, worst, limits, stats)
            ticker.write(_written(analysis, format))
    except TimeoutError as error:
        note(str(error))
        return Exit.UNPROVED
    return Exit.OK if analysis.worst == analysis.worst_bound else Exit.UNPROVED


def _written(analysis: "Analysis", format: Format) -> str:
    if format == Format.PRETTY:
        console = rich_console()
        return rendered(console, _report(analysis, console.width))
    puzzle = analysis.puzzle
    facts: dict[str, object] = {"switches": len(puzzle.switches), "lights": len(puzzle.lights), "states": puzzle.states}
    facts |= {key: getattr(analysis, key) for key in ("quiet", "invariant_factors", "solutions", "one_in", "solvable")}
    if analysis.distances is not None:
        facts["distances"] = analysis.distances
    if analysis.hardest is not None:
        facts |= {"worst": analysis.worst, "hardest": one_line(analysis.hardest)}
        if not analysis.distances:
            facts["worst_bound"] = analysis.worst_bound
    if format == Format.JSON:
        too_long = [key for key, value in facts.items() if isinstance(value, int) and value >= 10**MOST_JSON_DIGITS]
        return json.dumps(facts | dict.fromkeys(too_long)) + "\n"
    return "".join(f"{key}: {_plain_value(value)}".rstrip() + "\n" for key, value in facts.items())


def _plain_value(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return "null" if value is None else printable(str(value))


def _report(analysis: "Analysis", width: int) -> Iterator["RenderableType"]:
    from rich.text import Text

    from flipkit.views.summary import histogram

    puzzle, problem = analysis.puzzle, analysis.puzzle.problem
    yield Text(printable(f"{puzzle.name}: {problem}" if puzzle.name else str(problem)), "bold")
    if analysis.one_in is None:
        yield f"Of {magnitude(problem.boards)} boards, {magnitude(analysis.solvable)} can be solved."
    else:
        yield from _group_report(analysis, width)
    if analysis.distances:
        yield Text("\nSolvable boards by least cost", "bold")
        yield histogram({cost: boards for cost, boards in enumerate(analysis.distances) if boards})
    if analysis.hardest is not None:
        if analysis.worst == analysis.worst_bound:
            heading = f"The worst case is {analysis.worst:,}. A board that attains it:"
        else:
            heading = f"The worst case is from {analysis.worst:,} to {analysis.worst_bound:,}. The hardest board found:"
        yield Text(f"\n{heading}", "bold")
        yield from printable_rows(analysis.hardest).splitlines()


def _group_report(analysis: "Analysis", width: int) -> Iterator["RenderableType"]:
    from rich.text import Text

    from flipkit.views import terminal

    puzzle = analysis.puzzle
    factors = analysis.invariant_factors or ()
    share = "Every board" if analysis.one_in == 1 else f"1 board in {magnitude(analysis.one_in or 1)}"
    ways = "one way" if analysis.solutions == 1 else f"{magnitude(analysis.solutions or 1)} ways"
    yield f"{share} can be solved, in {ways}."
    if not factors:
        yield "No presses are quiet."
        return
    orders = ", ".join(f"{plural(factors.count(order), 'pattern')} of order {order}" for order in sorted(set(factors)))
    yield f"There are {magnitude(analysis.quiet or 1)} quiet patterns, generated by {orders}."
    patterns = analysis.patterns if len(factors) * len(puzzle.switches) <= MOST_PATTERN_CELLS else None
    for number, (order, pattern) in enumerate(zip(factors[:MOST_PATTERNS], patterns or (), strict=False), 1):
        yield Text(f"\nQuiet pattern {number} of {len(factors):,}, of order {order}", "bold")
        yield terminal.pattern_drawing(puzzle, pattern, width)
