"""The label of a light or a switch, and its name in text."""

import re
from collections.abc import Hashable

from flipkit.model.errors import written

Label = Hashable

CELL = re.compile(r"([1-9][0-9]{0,8})(?: *, *| +)([1-9][0-9]{0,8})")


def name_of(label: Label) -> str:
    """How a light or switch is written: (2, 3) is `2,3`."""
    if not isinstance(label, tuple):
        return label if type(label) is str else written(label)
    if len(label) == 2 and type(label[0]) is type(label[1]) is int:  # a fast path, as a grid may have millions
        try:
            return f"{label[0]},{label[1]}"
        except ValueError:
            pass  # `written` says why
    return ",".join(map(name_of, label))


def cell_of(name: str) -> tuple[int, int] | None:
    """The row and column in a name such as `2,3` or `2 3`."""
    match = ("," in name or " " in name) and CELL.fullmatch(name)
    return (int(match[1]), int(match[2])) if match else None
