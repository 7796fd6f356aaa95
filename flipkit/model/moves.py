"""The names of presses, forward and backward."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.labels import Label, name_of
from flipkit.model.layout import Array, Layout

GivenPresses = str | Iterable[Label] | Mapping[Label, int]  # a text, the switches in turn, or counts


@dataclass(frozen=True)
class Backward:
    """A backward press, which takes a switch's steps away. Its `str` is the switch's name followed by `'`.

    Attributes:
        label: The label of the switch.

    Example:
        >>> dial = flipkit.Puzzle.from_switches({"a": ["dial"]}, states=12, reversible=True)
        >>> flipkit.solve(dial, [1]).presses
        (Backward(label='a'),)
        >>> print(flipkit.Backward("a"))
        a'
    """

    label: Label

    def __str__(self) -> str:
        return f"{name_of(self.label)}'"


class Moves:
    """The label and the name of every move, and the way back from either to the move.

    Switch s forward is move s, and backward it is move ~s, which is -s - 1. The lists here hold the backward moves
    last and in reverse, so that Python's negative indices find them.
    """

    def __init__(self, layout: Layout, reversible: Array) -> None:
        self._layout, self._reversible = layout, reversible
        self._has_backward = bool(reversible.any())
        if self._has_backward:
            names = set(layout.switch_names)
            for name, is_reversible in zip(layout.switch_names, reversible.tolist(), strict=True):
                if is_reversible and (backward := f"{name}'") in names:
                    raise PuzzleError(f"{backward} names a switch, and the backward press of {name}; rename the switch")

    @cached_property
    def labels(self) -> list[Label]:
        switches = self._layout.switches
        backward = map(Backward, reversed(switches)) if self._has_backward else ()
        return [*switches, *backward]

    @cached_property
    def names(self) -> list[str]:
        return self.both_ways(list(self._layout.switch_names))

    def both_ways(self, names: list[str]) -> list[str]:
        """A name for each move, from one for each switch."""
        return names + [f"{name}'" for name in reversed(names)] if self._has_backward else names

    def find(self, label: Label) -> int:
        """The move with this label or name. A switch's own name wins over a reading as a backward press."""
        names = self._layout.switch_names
        try:
            return names.find(label)
        except PuzzleError:
            if not (name := name_of(label)).endswith("'"):
                raise
        if not self._reversible[switch := names.find(name[:-1])]:
            raise PuzzleError(f"{quote(name[:-1])} is not reversible, so it has no backward press", label)
        return ~switch
