"""Values that cannot be changed, for puzzles, boards and results to hold."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

Packed = bytes | tuple[int, ...]
K = TypeVar("K")
V = TypeVar("V")


class Frozen(Mapping[K, V]):
    """A mapping that cannot be changed and, unlike a mapping proxy, can be pickled."""

    def __init__(self, items: Iterable[tuple[K, V]]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


def packed(numbers: Any) -> Packed:
    """Whole numbers as bytes if they all fit, and otherwise as a tuple. Equal numbers give equal results."""
    listed = numbers.tolist() if isinstance(numbers, np.ndarray) and numbers.dtype != np.uint8 else numbers
    try:
        return bytes(listed)
    except ValueError:
        return tuple(listed)


def frozen(value: Any) -> Any:
    """A nest of lists and dicts, as tuples and Frozen mappings."""
    if type(value) is dict:
        return Frozen((key, frozen(inner)) for key, inner in value.items())
    return tuple(map(frozen, value)) if type(value) is list else value
