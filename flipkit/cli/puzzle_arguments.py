"""The arguments that name a puzzle, and the flags that change it."""

from dataclasses import dataclass, fields, make_dataclass
from functools import cached_property
from typing import Annotated, Any

import typer

from flipkit.cli.options import flag_items
from flipkit.formats.puzzle_file import blaming, declaration
from flipkit.formats.sizing import Sizing
from flipkit.formats.yaml_values import parse
from flipkit.model.declaration import Declaration
from flipkit.model.errors import Place, PuzzleError, Text, place_of
from flipkit.model.puzzle import Puzzle
from flipkit.model.settings import SETTINGS, Setting

PANEL = "Change the puzzle"
ONE_ITEM_FLAGS = {setting.name: setting.one_item for setting in SETTINGS if setting.one_item}


def _override(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=PANEL)


def _flag(setting: Setting) -> tuple[str, Any, Any]:
    """A setting as a field of a dataclass: its name, its type with its option, and its default."""
    if setting.one_item:
        option = typer.Option(
            f"--{setting.one_item}", metavar=setting.metavar, help=setting.flag, rich_help_panel=PANEL
        )
        return setting.name, Annotated[list[str] | None, option], None
    if setting.metavar:
        return setting.name, Annotated[str | None, _override(setting.metavar, setting.flag)], None
    option = typer.Option(f"--{setting.key}", help=setting.flag, rich_help_panel=PANEL)
    return setting.name, Annotated[bool, option], False


_SettingFlags: Any = make_dataclass(
    "_SettingFlags", [_flag(setting) for setting in SETTINGS if setting.flag], kw_only=True
)


@dataclass
class PuzzleArguments(_SettingFlags):  # type: ignore[misc]
    """The puzzle that a command names, and the flags that override its settings."""

    puzzle: Annotated[
        str,
        typer.Argument(metavar="PUZZLE", help="A YAML file, a bundled puzzle (flipkit list), or Flip's ID or save."),
    ]
    size: Annotated[
        str | None, _override("RxC", "A side, rows x columns, auto for the first board's, or each for each board's.")
    ] = None
    graph: Annotated[str | None, _override("NAME[:ARG,...]", "A networkx generator, such as cycle_graph:9.")] = None

    @cached_property
    def declaration(self) -> Declaration:
        with blaming(self.puzzle):
            return declaration(self.puzzle)

    @property
    def declared_start(self) -> Any:
        """The start as the puzzle's source gives it, or None."""
        _, settings = self.declaration
        return settings.get("start")

    def load(self, *, start: bool = False) -> Puzzle:
        """The puzzle after the overrides, for a command that reads no boards. `start` keeps the puzzle's own start."""
        if self._size_word == "each":
            raise PuzzleError(
                "each is for a pack of boards, and none is read here; give rows and columns", Place("--size")
            )
        sizing = self.sizing(start=start)
        if self._size_word != "auto":
            return sizing.puzzle()
        board = self.declared_start
        if not isinstance(board, str | list):
            raise PuzzleError("there is no board to take the size from; give rows and columns", Place("--size"))
        place = place_of(board) or Place("start")
        puzzle, _ = next(sizing.boards(sizing.split(board, place), place))
        return puzzle

    def load_with_start(self) -> Puzzle:
        """The puzzle with its own start, unless an override changes the layout that the start was written for."""
        keeps_layout = not self.graph and self._size_word in ("", "auto")
        return self.load(start=keeps_layout)

    def sizing(self, *, start: bool = False) -> Sizing:
        """The puzzle after the overrides, and how it takes its size from boards."""
        changes = self._changes(start)
        if self._size_word not in ("auto", "each"):
            return Sizing(self.declaration, changes, "", self.puzzle)
        del changes["size"]
        return Sizing(self.declaration, changes, "each" if self._size_word == "each" else "auto", self.puzzle)

    @property
    def _size_word(self) -> str:
        return (self.size or "").strip().lower()

    def _changes(self, start: bool) -> dict[str, Any]:
        """The settings that flags override. Each value remembers its flag, so that an error can name it."""
        changes: dict[str, Any] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, list):
                changes[field.name] = flag_items(value, f"--{ONE_ITEM_FLAGS[field.name]}")
            elif field.name != "puzzle" and value not in (None, False):
                flag = "--" + field.name.replace("_", "-")
                changes[field.name] = Text.at(str(value), Place(flag))
        if self.quotas:
            changes["quotas"][:] = map(_quota, changes["quotas"])
        if self.symbols and "," in self.symbols:
            changes["symbols"] = flag_items([each.strip() for each in self.symbols.strip("[]").split(",")], "--symbols")
        if self.graph is not None:
            from flipkit.formats.generators import from_flag

            changes["graph"] = from_flag(changes["graph"])
        if changes and not start:
            changes["start"] = None  # it may no longer fit
        return changes


def _quota(text: Text) -> Any:
    """A quota as a file has it, with or without its braces."""
    try:
        return parse(str(text) if text.lstrip().startswith("{") else f"{{{text}}}", text.place.source)
    except PuzzleError as error:
        cause = error.cause.split("; ")[0]
        mend = """write it as 'each: row, at-most: 2' or 'switches: [a, "1,1"], exactly: 1'"""
        raise PuzzleError(f"{cause}; {mend}", text) from None
