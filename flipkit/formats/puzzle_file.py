"""Puzzles by name, from a YAML or GraphML file, or from a game of Flip."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Unpack

from flipkit.formats.collector import uncollected
from flipkit.formats.files import read_text
from flipkit.formats.kinds import is_game_id, is_saved_game
from flipkit.formats.lookalikes import point_out_lookalikes
from flipkit.formats.pasted import unfenced, with_plain_spaces
from flipkit.formats.yaml_traps import refuse_bare_requirement, refuse_broken_picture, refuse_traps
from flipkit.formats.yaml_values import Fields, parse
from flipkit.model.declaration import SIZED, Changes, Declaration
from flipkit.model.errors import Place, PuzzleError, quote, suggest
from flipkit.model.layout import Layout
from flipkit.model.network import Switches
from flipkit.model.puzzle import Puzzle, declared
from flipkit.model.settings import SETTINGS

FORMAT = "1"
LAYOUTS = [*SIZED, "graph", "switches"]
SETTING_NAMES = {setting.key: setting.name for setting in SETTINGS}
KEYS = [*LAYOUTS, "lights", *SETTING_NAMES, "format"]
GIVE_ONE_LAYOUT = f"give exactly one of {', '.join(LAYOUTS)}"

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
    path = path_of(name)
    if not os.path.lexists(path) and not path.suffix and path.name == name:
        raise PuzzleError(f"no file or bundled puzzle has this name; {suggest(name, bundled())}", Place(name[:200]))
    if path.suffix.lower() == ".graphml":
        from flipkit.formats import graph_file

        return graph_file.read(path)
    text = unfenced(read_text(path)) if path == Path(name) else path.read_text("utf-8")  # a bundled file is UTF-8
    if is_saved_game(text):
        from flipkit.formats import flip_save

        return flip_save.read(text, str(path))
    with uncollected():
        return from_yaml(with_plain_spaces(text), path, warns_of_lookalikes=True)


def path_of(name: str) -> Path:
    """The file of this name or, if there is none, that of the bundled puzzle."""
    return BUNDLE / f"{name}.yaml" if name in bundled() and not Path(name).is_file() else Path(name)


def from_yaml(text: str, path: Path, warns_of_lookalikes: bool = False) -> Declaration:
    try:
        fields = parse(text, str(path))
    except PuzzleError as error:
        _refuse_other_kind(path)
        refuse_broken_picture(text, str(path))
        refuse_bare_requirement(text, Place(str(path), error.line))
        raise
    if not isinstance(fields, Fields):
        _refuse_other_kind(path)
        raise PuzzleError("a puzzle file is a list of keys and values, such as 'grid: 5x5'", Place(str(path), 1))
    if not fields.keys() & KEYS:
        _refuse_other_kind(path)
    _require_known_keys(fields)
    refuse_traps(fields, text)
    layout, settings = _layout_and_settings(fields, path.parent)
    if layout is None:
        raise PuzzleError(f"no layout is given; {GIVE_ONE_LAYOUT}", fields)
    if warns_of_lookalikes and ("switches" in fields or "edges" in fields.get("graph", ())):
        point_out_lookalikes(layout, Place(str(path)))
    return layout, settings


def _refuse_other_kind(path: Path) -> None:
    """For a file that is no puzzle in YAML, and is not named like one, say which kinds of file are read."""
    if path.suffix.lower() not in ("", ".yaml", ".yml", ".json"):
        kinds = "a puzzle is a YAML file, a .graphml file or a saved game of Flip"
        graphs = f"name a .gml, .g6, GraphML or edge list file in YAML, as in 'graph: {{file: {path.stem}.gml}}'"
        raise PuzzleError(f"this is not a puzzle file: {kinds}. For a graph, {graphs}", Place(str(path)))


def changes_from(fields: Fields) -> tuple[Layout | None, dict[str, Any]]:
    """The layout, if any, and the settings that a level gives with the keys of a puzzle file."""
    _require_known_keys(fields)
    if isinstance(graph := fields.get("graph"), Fields) and "file" in graph:
        raise PuzzleError("a level cannot name a graph file; list its 'edges'", graph)
    return _layout_and_settings(fields, Path())


def _require_known_keys(fields: Fields) -> None:
    if (version := fields.get("format", FORMAT)) != FORMAT:
        mend = "upgrade flipkit" if str(version).isdigit() else f"write 'format: {FORMAT}'"
        raise PuzzleError(f"this flipkit reads format {FORMAT}, not {quote(version)}; {mend}", version)
    for key in fields:
        if key not in KEYS:
            raise PuzzleError(f"unknown key {quote(key)}; {suggest(key, KEYS)}", key)


def _layout_and_settings(fields: Fields, folder: Path) -> tuple[Layout | None, dict[str, Any]]:
    kind, *others = [key for key in fields if key in LAYOUTS] or [None]
    if others:
        raise PuzzleError(f"both {quote(kind)} and {quote(others[0])} are given; {GIVE_ONE_LAYOUT}", others[0])
    settings = {SETTING_NAMES[key]: given for key, given in fields.items() if key in SETTING_NAMES}
    if kind == "switches":
        return Switches(fields[kind], fields.get("lights")), settings
    if "lights" in fields:
        raise PuzzleError(
            "'lights' goes with 'switches', and other layouts name their own; remove it", fields["lights"]
        )
    if kind != "graph":
        return kind and SIZED[kind](fields[kind]), settings
    from flipkit.formats.graph_section import read

    return read(fields[kind], settings, folder)
