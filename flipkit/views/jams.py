"""Why a press cannot be made, in words."""

from flipkit.model.check import Jam
from flipkit.model.errors import quote
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, layout_of, problem_of

MOST_LISTED = 6  # states


def cause_of(puzzle: Puzzle, jam: Jam) -> str:
    """A clause about the press, such as "it is locked"."""
    if jam.cause == "locked":
        return "it is locked"
    if jam.cause == "one way":
        return "it cannot be pressed backward"
    layout = layout_of(puzzle)
    light = layout.light_names[jam.light]
    if jam.cause == "end":
        return f"it would take {quote(light)} past its end"
    needs_lit = jam.allowed == tuple(range(1, problem_of(puzzle).states[jam.light]))
    if needs_lit and light == layout.switch_names[switch_of(jam.move)]:
        return "its light is off"
    states = [puzzle.symbols[state] for state in jam.allowed[:MOST_LISTED]]
    if len(jam.allowed) > MOST_LISTED:
        states.append("...")
    return f"it needs {quote(light)} to be {' or '.join(states) or 'in a state that it does not have'}"
