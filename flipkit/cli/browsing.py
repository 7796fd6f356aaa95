"""The commands for looking around: play, site and list."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

import flipkit
from flipkit.cli.console import Exit, note
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle


@dataclass
class _OptionalPuzzle(PuzzleArguments):
    puzzle: Annotated[
        str,
        typer.Argument(metavar="PUZZLE", show_default=False, help="A puzzle to open. By default, pick one there."),
    ] = ""

    @property
    def is_changed(self) -> bool:
        """Whether any flag changes the puzzle."""
        return self != _OptionalPuzzle(self.puzzle)

    def first(self, command: str) -> Puzzle | None:
        """The puzzle that the page opens with, if one is named."""
        if self.is_changed and not self.puzzle:
            raise PuzzleError(f"there is no puzzle to change; name one, as in: flipkit {command} lights-out --size 7")
        return self.load_with_start() if self.puzzle else None


def play(
    arguments: _OptionalPuzzle,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> Exit:
    """Open a local page: pick or teach it a puzzle, click in a board from a game, and follow the answer."""
    puzzle = arguments.first("play")
    try:
        from flipkit.page.server import serve
    except ModuleNotFoundError as error:
        raise PuzzleError(
            f"play needs the extra 'play' ({error.name} is missing); "
            "in flipkit's folder, run: pip install '.[play]'  (or anywhere: pip install starlette uvicorn)"
        ) from None
    serve(puzzle, arguments.is_changed, port, open_browser=not no_browser)
    return Exit.OK


def site(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", show_default=False, help="A new or empty folder, or an earlier site.")
    ],
    arguments: _OptionalPuzzle,
) -> Exit:
    """Write the page as files that any web host can serve. It then solves in the visitor's browser. Needs npm."""
    from flipkit.page.site.build import build_site

    build_site(folder, arguments.first("site FOLDER"), arguments.is_changed, tell=note)
    note(
        f"Wrote the site. To try it, run: python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}"
    )
    return Exit.OK


def list_puzzles() -> Exit:
    """List the bundled puzzles."""
    names = flipkit.bundled()
    for name in names:
        print(f"{name:{max(map(len, names))}}  {flipkit.load(name).description}")
    return Exit.OK
