"""The commands for looking around: play and list."""

from dataclasses import dataclass
from typing import Annotated

import typer

import flipkit
from flipkit.cli.console import Exit
from flipkit.cli.inputs import PuzzleArguments
from flipkit.model.errors import PuzzleError


@dataclass
class _OptionalPuzzle(PuzzleArguments):
    puzzle: Annotated[
        str,
        typer.Argument(metavar="PUZZLE", show_default=False, help="A puzzle to open. By default, pick one there."),
    ] = ""


def play(
    arguments: _OptionalPuzzle,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> Exit:
    """Open a local page: pick or teach it a puzzle, click in a board from a game, and follow the answer."""
    is_changed = arguments != _OptionalPuzzle(arguments.puzzle)
    if is_changed and not arguments.puzzle:
        raise PuzzleError("there is no puzzle to change; name one, as in: flipkit play lights-out --size 7")
    puzzle = arguments.load_with_start() if arguments.puzzle else None
    try:
        from flipkit.page.server import serve
    except ModuleNotFoundError as error:
        raise PuzzleError(
            f"play needs the extra 'play' ({error.name} is missing); "
            "in flipkit's folder, run: pip install '.[play]'  (or anywhere: pip install starlette uvicorn)"
        ) from None
    serve(puzzle, is_changed, port, open_browser=not no_browser)
    return Exit.OK


def list_puzzles() -> Exit:
    """List the bundled puzzles."""
    names = flipkit.bundled()
    for name in names:
        print(f"{name:{max(map(len, names))}}  {flipkit.load(name).description}")
    return Exit.OK
