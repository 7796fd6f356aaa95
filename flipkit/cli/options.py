"""Options that several commands share."""

from typing import Annotated

import typer

from flipkit.cli.console import Format
from flipkit.formats.yaml_values import Items
from flipkit.model.errors import Place, Text

FormatOption = Annotated[
    Format | None, typer.Option(help="How to write results. By default pretty on a terminal, and otherwise plain.")
]
TimeLimit = Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up on a board after this long.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same boards.")]


def flag_items(values: list[str], flag: str) -> Items:
    """A list that remembers its flag, as does each item."""
    listed = Items(Text.at(value, Place(flag)) for value in values)
    listed.place = Place(flag)
    return listed
