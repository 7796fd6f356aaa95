"""The commands for designers: generate, draw and export."""

import json
import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import flipkit
from flipkit.cli.board_arguments import BoardArguments
from flipkit.cli.console import EXIT_BY_STATUS, Exit, Ticker, note, one_line, printable_rows
from flipkit.cli.options import Seed, TimeLimit
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.cli.solvers import Solvers, progress_line
from flipkit.formats.files import write_whole
from flipkit.formats.puzzle_file import path_of
from flipkit.jobs.export import FORMATS, TAKES_NO_BOARD, refuse_options_of_other_formats
from flipkit.jobs.solver import Solver
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, plural
from flipkit.model.labels import name_of
from flipkit.model.puzzle import Puzzle, nodes_of
from flipkit.model.result import PROVED

Target = StrEnum("Target", FORMATS)  # type: ignore[misc]
PackFormat = StrEnum("PackFormat", ["plain", "json"])
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.", readable=False)
]


def generate(
    arguments: PuzzleArguments,
    count: Annotated[int, typer.Option(metavar="N", help="How many distinct boards.")] = 1,
    seed: Seed = None,
    par: Annotated[str | None, typer.Option(metavar="P[..Q]", help="The proved least cost, or a range.")] = None,
    unique: Annotated[bool, typer.Option("--unique", help="Only boards with one cheapest solution.")] = False,
    unsolvable: Annotated[bool, typer.Option("--unsolvable", help="Only boards with no solution.")] = False,
    up_to_symmetry: Annotated[bool, typer.Option("--up-to-symmetry", help="No turned or mirrored twins.")] = False,
    spread: Annotated[bool, typer.Option("--spread", help="Evenly over the pars that exist, easiest first.")] = False,
    time_limit: TimeLimit = None,
    format: Annotated[
        PackFormat, typer.Option(help="Board text; or json, with each par and answer.")
    ] = PackFormat.plain,
) -> Exit:
    """Make new levels."""
    puzzle = arguments.load()
    request: dict[str, Any] = {
        "par": _parse_par(par),
        "unique": unique,
        "unsolvable": unsolvable,
        "up_to_symmetry": up_to_symmetry,
        "spread": spread,
    }
    levels = flipkit.generate(puzzle, count, seed=seed, time_limit=time_limit, **request)
    texts = map(printable_rows, levels) if format == "plain" else _as_json(puzzle, levels, time_limit)
    done = 0
    try:
        with Ticker(lambda: "working" if spread else f"{done:,} of {plural(count, 'level')} made") as ticker:
            for done, text in enumerate(texts, 1):
                gap = "\n" if done > 1 and format == "plain" else ""
                ticker.write(gap + text)
    except (flipkit.Unattainable, TimeoutError) as error:
        note(str(error))
        return Exit.UNPROVED if isinstance(error, TimeoutError) else Exit.UNSOLVABLE
    return Exit.OK


def _as_json(puzzle: Puzzle, levels: Iterator[Board], time_limit: float | None) -> Iterator[str]:
    solver = Solver(puzzle.replace(closest=None), time_limit=time_limit)
    for level in levels:
        (result,) = solver.cheapest(level, 1)
        if result.status not in PROVED:
            raise TimeoutError(f"{result.evidence.reason} before a level's par was proved")
        presses = None if result.presses is None else list(map(name_of, result.presses))
        yield json.dumps({"start": one_line(level), "par": result.cost, "presses": presses}) + "\n"


def _parse_par(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    ends = [end.strip() for end in text.split("..")]
    if len(ends) > 2 or not all(end.isdecimal() and len(end) < 30 for end in ends):
        raise PuzzleError("give a cost such as 7, or a range such as 5..9", Place("--par"))
    return int(ends[0]), int(ends[-1])


def draw(
    arguments: PuzzleArguments,
    board_arguments: BoardArguments,
    output: Output = None,
    time_limit: TimeLimit = None,
    no_presses: Annotated[bool, typer.Option("--no-presses", help="The boards alone, for a level sheet.")] = False,
) -> Exit:
    """Draw each board with its presses and missed lights, or its certificate, as SVG."""
    from flipkit.views import svg

    _refuse_to_overwrite(output, arguments, board_arguments)
    if output and output.suffix.lower() not in (".svg", ""):
        raise PuzzleError("draw writes SVG; name the file .svg", Place(str(output)))
    pack = board_arguments.load(arguments)
    svg.require_drawable(sum(count * nodes_of(puzzle) for puzzle, count in pack.counts.items()))
    if no_presses:
        _save(flipkit.draw(*((puzzle, board) for puzzle, boards in pack.runs() for board in boards)), output)
        return Exit.OK
    solvers = Solvers(pack, lambda puzzle: Solver(puzzle, time_limit=time_limit))
    results: list[flipkit.Result] = []
    with Ticker(lambda: progress_line(solvers.current, len(results), len(pack))):
        results.extend(solvers.results())  # the ticker counts them as they come
        picture = flipkit.draw(*results)
    _save(picture, output)
    return max(EXIT_BY_STATUS[result.status] for result in results)


def export(
    arguments: PuzzleArguments,
    board_arguments: BoardArguments,
    to: Annotated[Target, typer.Option(help="For a board: cnf, wcnf or proof. For the puzzle: the others.")],
    max_cost: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="With cnf, only solutions that cost at most this.")
    ] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="SECONDS", help="With proof, give up after this.")] = None,
    output: Output = None,
) -> Exit:
    """Write a puzzle for other solvers, graph tools and games, or a proof of a board's least cost."""
    refuse_options_of_other_formats(to, max_cost, time_limit)
    _refuse_to_overwrite(output, arguments, board_arguments)
    board = None
    if to in ("graphml", "yaml") and not board_arguments.any_given:
        puzzle = arguments.load_with_start()
    elif to == "json":
        if board_arguments.any_given:
            raise PuzzleError(TAKES_NO_BOARD)
        puzzle = arguments.load()
    else:
        pack = board_arguments.load(arguments)
        if len(pack) > 1:
            raise PuzzleError(f"a {to} file holds one board, not {len(pack):,}; give one")
        (puzzle,) = pack.counts
        (board,) = pack
        if to == "proof":
            return _prove(puzzle, board, time_limit, output)
    with Ticker(lambda: "working"):
        text = flipkit.export(puzzle, board, to=to, max_cost=max_cost)
    _save(text, output)
    return Exit.OK


def _prove(puzzle: Puzzle, board: Board, time_limit: float | None, output: Path | None) -> Exit:
    from flipkit.jobs.proof import proof, solver_for_proof

    solver = solver_for_proof(puzzle, time_limit)
    try:
        with Ticker(lambda: progress_line(solver, 0, 1)):
            text = proof(solver, board)
    except TimeoutError as error:
        note(str(error))
        return Exit.UNPROVED
    _save(text, output)
    return Exit.OK


def _refuse_to_overwrite(output: Path | None, arguments: PuzzleArguments, board_arguments: BoardArguments) -> None:
    """Refuse an output that is the puzzle's file, its graph file, or the file of boards, under any name."""
    if output is None or not os.path.isfile(output):  # noqa: PTH113
        return
    inputs: list[Path | str | int | None] = [
        path_of(arguments.puzzle),
        arguments.declaration[0].file,
        board_arguments.boards,
    ]
    if board_arguments.boards in (None, "-") and board_arguments.board is None:
        inputs.append(0)  # the descriptor of standard input
    if any(_is_same_file(output, path) for path in inputs if path is not None):
        raise PuzzleError("this file is an input too; name another for the output", Place(str(output)))


def _is_same_file(output: Path, path: Path | str | int) -> bool:
    try:
        return os.path.samefile(output, path)  # noqa: PTH121
    except (OSError, ValueError):  # such as a game ID, which names no file
        return False


def _save(text: str, output: Path | None) -> None:
    if output is None or str(output) == "-":
        sys.stdout.buffer.write(text.encode())
    else:
        write_whole(output, text)
