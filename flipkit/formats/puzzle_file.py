"""Puzzles by name, from a YAML or GraphML file, or from a game of Flip."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from flipkit.formats.collector import uncollected
from flipkit.formats.files import read_text
from flipkit.formats.kinds import is_game_id, is_saved_game
from flipkit.formats.pasted import unfenced, with_plain_spaces
from flipkit.formats.yaml_traps import refuse_broken_picture, refuse_traps
from flipkit.formats.yaml_values import Fields, parse
from flipkit.model.declaration import SIZED, Changes, Declaration
from flipkit.model.errors import Place, PuzzleError, quote, suggest
from flipkit.model.network import Switches
from flipkit.model.puzzle import Puzzle, declared
from flipkit.model.settings import SETTINGS

FORMAT = "1"
LAYOUTS = [*SIZED, "graph", "switches"]
SETTING_NAMES = {setting.key: setting.name for setting in SETTINGS}
KEYS = [*LAYOUTS, "lights", *SETTING_NAMES, "format"]

# A wheel carries the folder inside the package; a checkout has it at the top.
BUNDLE = next(folder for up in Path(__file__).parents[1:3] if (folder := up / "puzzles").is_dir())


def bundled() -> tuple[str, ...]:
    """List the puzzles that come with flipkit.

    Returns:
        Their names in alphabetical order. `load` takes any of them.

    Example:
        >>> "lights-out" in flipkit.bundled()
        True
    """
    return tuple(sorted(path.stem for path in BUNDLE.glob("*.yaml")))


def load(source: str | os.PathLike[str], **changes: Unpack[Changes]) -> Puzzle:
    """Load a bundled puzzle, a puzzle file, or a game of Simon Tatham's Flip.

    Args:
        source: A name from `bundled()`; the path of a YAML file, a GraphML file or a saved game of Flip; or a Flip
            game ID. A file wins over a bundled puzzle of the same name.
        **changes: Settings to change, as for `Puzzle.replace`. They apply before the file's start and goal are read.

    Returns:
        The puzzle.

    Raises:
        PuzzleError: If the source cannot be found or read, or does not make a valid puzzle with these changes.

    Example:
        >>> len(flipkit.load("lights-out").lights)
        25
        >>> len(flipkit.load("lights-out", size=3).lights)
        9
    """
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError(f"load takes a name or a path, not {quote(source)}; see Puzzle's constructors")
    with blaming(source):
        return declared(declaration(source), changes)


@contextmanager
def blaming(source: str | os.PathLike[str]) -> Iterator[None]:
    """Name the source in any error that has no closer place."""
    try:
        yield
    except PuzzleError as error:
        if error.source:
            raise
        raise PuzzleError(error.cause, Place(os.fspath(source)[:200])) from None


def declaration(source: str | os.PathLike[str]) -> Declaration:
    """Tell what kind of source this is, and read its layout and settings."""
    name = os.fspath(source)
    if isinstance(source, str) and is_game_id(source):
        from flipkit.formats import flip_id

        return flip_id.read(source)
    path = Path(name)
    if name in bundled() and not path.is_file():
        path = BUNDLE / f"{name}.yaml"
    elif not os.path.lexists(path) and not path.suffix and path.name == name:
        raise PuzzleError(f"no file or bundled puzzle has this name; {suggest(name, bundled())}", Place(name[:200]))
    if path.suffix.lower() == ".graphml":
        from flipkit.formats import graph_file

        return graph_file.read(path)
    if is_saved_game(text := unfenced(read_text(path))):
        from flipkit.formats import flip_save

        return flip_save.read(text, str(path))
    with uncollected():
        return from_yaml(with_plain_spaces(text), path)


def from_yaml(text: str, path: Path) -> Declaration:
    try:
        fields = parse(text, str(path))
    except PuzzleError:
        refuse_broken_picture(text, str(path))
        raise
    if not isinstance(fields, Fields):
        raise PuzzleError("a puzzle file is a list of keys and values, such as 'grid: 5x5'", Place(str(path), 1))
    if (version := fields.get("format", FORMAT)) != FORMAT:
        mend = "upgrade flipkit" if str(version).isdigit() else f"write 'format: {FORMAT}'"
        raise PuzzleError(f"this flipkit reads format {FORMAT}, not {quote(version)}; {mend}", version)
    for key in fields:
        if key not in KEYS:
            raise PuzzleError(f"unknown key {quote(key)}; {suggest(key, KEYS)}", key)
    refuse_traps(fields, text)
    layouts = [key for key in fields if key in LAYOUTS]
    if len(layouts) != 1:
        cause = f"both {quote(layouts[0])} and {quote(layouts[1])} are given" if layouts else "no layout is given"
        raise PuzzleError(f"{cause}; give exactly one of {', '.join(LAYOUTS)}", layouts[1] if layouts else fields)
    kind, value = layouts[0], fields[layouts[0]]
    settings = {SETTING_NAMES[key]: given for key, given in fields.items() if key in SETTING_NAMES}
    if kind == "switches":
        return Switches(value, fields.get("lights")), settings
    if "lights" in fields:
        raise PuzzleError(f"'lights' goes with 'switches', and a {kind} names its own; remove it", fields["lights"])
    if kind in SIZED:
        return SIZED[kind](value), settings
    from flipkit.formats.graph_section import read

    return read(value, settings, path.parent)
