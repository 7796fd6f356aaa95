"""The names of presses, forward and backward."""

from dataclasses import dataclass
from functools import cached_property

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.layout import Array, Layout
from flipkit.model.values import Label, name_of


@dataclass(frozen=True)
class Backward:
    """A backward press of the switch with this label."""

    label: Label

    def __str__(self) -> str:
        return f"{name_of(self.label)}'"


class Moves:
    """Lists of these are indexed by move. The backward ones come last and reversed, so that move ~s finds its own."""

    def __init__(self, layout: Layout, reversible: Array) -> None:
        self._layout, self._reversible, self._any = layout, reversible, bool(reversible.any())
        if self._any:
            names = set(layout.switch_names)
            for name, is_reversible in zip(layout.switch_names, reversible.tolist(), strict=True):
                if is_reversible and (backward := f"{name}'") in names:
                    raise PuzzleError(f"{backward} names a switch, and the backward press of {name}; rename the switch")

    @cached_property
    def labels(self) -> list[Label]:
        return [*self._layout.switches, *map(Backward, self._layout.switches[::-1] if self._any else ())]

    @cached_property
    def names(self) -> list[str]:
        return self.both_ways(list(self._layout.switch_names))

    def both_ways(self, names: list[str]) -> list[str]:
        """A name for each move, from one for each switch."""
        return names + [f"{name}'" for name in reversed(names)] if self._any else names

    def find(self, label: Label) -> int:
        names = self._layout.switch_names
        try:
            return names.find(label)
        except PuzzleError:
            if not (name := name_of(label)).endswith("'"):
                raise
        if not self._reversible[switch := names.find(name[:-1])]:
            raise PuzzleError(f"{quote(name[:-1])} is not reversible, so it has no backward press", label)
        return ~switch
