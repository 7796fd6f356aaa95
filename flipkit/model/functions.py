"""A user's function in a rule, as a Problem holds it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flipkit.model.errors import quote
from flipkit.model.labels import Label
from flipkit.model.layout import Array

UserFunction = Callable[[Mapping[Any, int]], object]


@dataclass(frozen=True, eq=False)
class Function:
    """Called with an array of counts or of states, it calls the user's function with a fresh mapping by label."""

    given: UserFunction
    labels: Sequence[Label]  # of the switches, or of the lights

    def __call__(self, values: Array) -> bool:
        return bool(self.given(dict(zip(self.labels, values.tolist(), strict=True))))


def function_name(given: UserFunction) -> str:
    return f"the function {quote(getattr(given, '__name__', type(given).__name__))}"
