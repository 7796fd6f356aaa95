"""A user's function in a rule, as a Problem holds it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flipkit.model.errors import quote
from flipkit.model.labels import Label
from flipkit.model.layout import Array

Given = Callable[[Mapping[Any, int]], object]


@dataclass(frozen=True, eq=False)
class Function:
    """It takes an array of counts or of states, and gives the user's function a mapping of its own."""

    given: Given
    labels: Sequence[Label]  # of the switches, or of the lights

    def __call__(self, values: Array) -> bool:
        return bool(self.given(dict(zip(self.labels, values.tolist(), strict=True))))


def function_name(given: Given) -> str:
    return f"the function {quote(getattr(given, '__name__', type(given).__name__))}"
