"""Why a press cannot be made, or why presses cannot end where they do, in words."""

from collections.abc import Iterable

import numpy as np

from flipkit.model.errors import plural, quote
from flipkit.model.play import Jam
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, layout_of, problem_of
from flipkit.views.constraints import board_text, quota_text, states_text


def cause_of(puzzle: Puzzle, jam: Jam) -> str:
    """A clause about the press, such as "it is locked"."""
    if jam.cause == "locked":
        return "it is locked"
    if jam.cause == "one way":
        return "it cannot be pressed backward"
    if jam.cause == "quota":
        return f"it would break the quota of {quota_text(puzzle, jam.culprit)}"
    if jam.cause == "avoided":
        avoided = f"the avoided board {quote(board_text(puzzle, jam.states))}"
        return f"it would bring up {avoided}" if jam.number else f"the start is {avoided}"
    layout, problem = layout_of(puzzle), problem_of(puzzle)
    light = layout.light_names[jam.culprit]
    if jam.cause == "end":
        return f"it would take {quote(light)} past its end"
    needs_lit = jam.states == tuple(range(1, problem.states[jam.culprit]))
    if puzzle.lit_only and needs_lit and light == layout.switch_names[switch_of(jam.move)]:
        return "its light is off"
    others = ", and no other of its conditions holds" if len(problem.conditions.of(switch_of(jam.move))) > 1 else ""
    return f"its condition under 'when' needs {quote(light)} to be {states_text(puzzle, jam.states)}{others}"


def shortfall(puzzle: Puzzle, runs: Iterable[tuple[int, int]]) -> str:
    """A clause on the first quota that these presses fall short of; empty if they meet every least."""
    wanting = problem_of(puzzle).quotas.after(runs).least
    if not wanting.any():
        return ""
    quota = int(np.flatnonzero(wanting)[0])
    return f"the quota of {quota_text(puzzle, quota)} is {plural(int(wanting[quota]), 'press')} short"
