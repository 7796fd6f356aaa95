"""One description of a method, whether it solves a whole puzzle, searches one part of it, or eliminates."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.tools import Tool
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.features import Features, unhandled


class Estimate(NamedTuple):
    """Rough seconds of work. They only choose among methods, and never change an answer."""

    round: float  # of the next piece of work, after which the portfolio chooses again
    proof: float = math.inf  # of all the work that is left; infinite where that is not known
    weight: float = 1  # its claim to time while another is the favourite. 0 suits a method that never finishes early
    reason: str = ""  # for that weight, as `--stats` shows it


class HasFeatures(Protocol):
    @property
    def features(self) -> Features: ...


Subject = TypeVar("Subject", bound=HasFeatures)  # what a method is prepared for: a Problem, a Part or a System
Prepared = TypeVar("Prepared")


@dataclass(frozen=True, eq=False)
class Method(Generic[Subject, Prepared]):
    """When a method applies, what it needs, and what it may cost.

    All of that is quick to consult. Only `prepare` imports the code that does the work.
    """

    name: str
    prepare: Callable[[Subject, Limits], Prepared]
    guess: Callable[[Subject, Tuning], Estimate]  # what it may cost, before it has done any work
    handles: Features = frozenset()  # it refuses a subject that has any other feature
    obstacle: Callable[[Subject, Tuning], str] = lambda *_: ""  # any other reason why it does not apply, such as size
    needs: frozenset[Tool] = frozenset()
    proves: bool = True  # if not, it only finds good solutions for the others
    certifies: bool = False  # whether it gives a certificate for a board that has no solution
    resumes: bool = False  # whether its work can be saved in a checkpoint, and shared among machines

    def refusal(self, subject: Subject, limits: Limits) -> str:
        """Why the method cannot be used on this subject here; empty if it can."""
        if reason := unhandled(subject.features, self.handles):
            return reason
        if lacking := sorted(tool.value for tool in self.needs - limits.tools):
            return f"it needs {' and '.join(lacking)}"
        return self.obstacle(subject, limits.tuning)


def imported(path: str) -> Any:
    """The class at `module.Name` within `flipkit.backends`. A `prepare` function calls this, to import it only then."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"flipkit.backends.{module}"), name)
