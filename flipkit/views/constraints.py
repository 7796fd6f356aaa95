"""Quotas, conditions and avoided boards in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from flipkit.model.errors import plural, quote
from flipkit.model.puzzle import Puzzle, layout_of, notation_of, problem_of, rules_of
from flipkit.model.quotas import NO_MOST
from flipkit.model.rules.quotas import limits_of

MOST_LISTED = 8  # names or states in a clause
MOST_SENTENCES = 20  # for one rule


def notes(puzzle: Puzzle) -> Iterator[str]:
    """A sentence for each quota, condition and avoided board, as the puzzle gives them. A long list is cut short."""
    rules = rules_of(puzzle)
    patterns = problem_of(puzzle).avoided.patterns
    sentences_by_rule = {
        "quotas": map(_quota_note, rules.get("quotas", [])),
        "when": (_condition_note(puzzle, *entry) for entry in rules.get("when", {}).items()),
        "avoid": (f"This board must never come up: {board_text(puzzle, pattern)}" for pattern in patterns),
    }
    for rule, sentences in sentences_by_rule.items():
        yield from islice(sentences, MOST_SENTENCES)
        if (more := len(rules.get(rule, ())) - MOST_SENTENCES) > 0:
            yield f"There are {more:,} more rules of that kind."


def quota_text(puzzle: Puzzle, quota: int) -> str:
    """One quota of the Problem, such as "at most 2 presses of a and b together"."""
    quotas, layout = problem_of(puzzle).quotas, layout_of(puzzle)
    group = quotas.group(quota).tolist()
    presses = _presses(int(quotas.least[quota]), int(quotas.most[quota]))
    if len(group) == len(layout.switches) != 1:
        return f"{presses} in all"
    whole_piece = [name for name, places in layout.pieces.items() if len(places) == len(group) and [*places] == group]
    return f"{presses} of {_together(whole_piece or [layout.switch_names[switch] for switch in group])}"


def states_text(puzzle: Puzzle, states: Iterable[int]) -> str:
    return joined((puzzle.symbols[state] for state in states), " or ")


def board_text(puzzle: Puzzle, pattern: Iterable[int]) -> str:
    """A board on one line."""
    return notation_of(puzzle).write(list(pattern)).replace("\n", "/")


def _quota_note(entry: Mapping[str, Any]) -> str:
    if "each" in entry:
        group = f"of each {entry['each']}" if entry["each"] in ("switch", "piece") else f"in each {entry['each']}"
    else:
        group = f"of {_together(entry['switches'])}" if "switches" in entry else "in all"
    return f"Make {_presses(*limits_of(entry))} {group}."


def _condition_note(puzzle: Puzzle, switch: str, conditions: Sequence[Mapping[str, list[int]]]) -> str:
    def clause(condition: Mapping[str, list[int]]) -> str:
        return " and ".join(f"{quote(light)} is {states_text(puzzle, states)}" for light, states in condition.items())

    return f"{quote(switch)} can be pressed only while {'; or while '.join(map(clause, conditions))}."


def _presses(least: int, most: int) -> str:
    if least == most:
        return f"exactly {plural(most, 'press')}"
    if most == NO_MOST:
        return f"at least {plural(least, 'press')}"
    return f"from {least:,} to {plural(most, 'press')}" if least else f"at most {plural(most, 'press')}"


def _together(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{joined(names, ' and ')} together"


def joined(names: Iterable[str], joint: str) -> str:
    """The names with a word between them, cut short if there are many."""
    shown = list(islice(names, MOST_LISTED + 1))
    return joint.join(shown if len(shown) <= MOST_LISTED else [*shown[:MOST_LISTED], "..."])
