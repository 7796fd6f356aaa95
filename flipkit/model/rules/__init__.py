"""The rules of play that users name, each lowered to the primitives of a Problem.

A rule's function takes the Problem so far, the value as the user gave it, and the puzzle's notation. It checks the
value, and gives the Problem with the rule added. It also gives the value in its plainest form, fit for JSON, which is
what exports write and `Puzzle.replace` starts from. A plain value that is false stands for the default.

Beside that function stand the rule's words, which `settings.Setting` describes.
"""

from typing import Any, NamedTuple

from flipkit.model.problem import Problem


class Lowered(NamedTuple):
    """A Problem with one more rule, and that rule's value in its plainest form."""

    problem: Problem
    plain: Any
