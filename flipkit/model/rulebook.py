"""What a puzzle's rules of play have to say, each asked in turn. Views and jobs ask here for those words.

A **run** is a move and how many times it is made.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from flipkit.model import check
from flipkit.model.board import Board, as_array
from flipkit.model.frozen import packed
from flipkit.model.play import Jam, follow
from flipkit.model.problem import moves_and_times, switches_of
from flipkit.model.settings import RULES_OF_PLAY
from flipkit.model.symbols import ANY

if TYPE_CHECKING:
    from flipkit.model.puzzle import Puzzle

MOST_SENTENCES = 20  # for one rule


def _is_given(name: str) -> Callable[["Puzzle"], bool]:
    return lambda puzzle: name in puzzle.rule_values


# The names in `Puzzle.rules`. A new rule of play joins them by itself, so a user's back end is refused it.
RULE_TESTS: dict[str, Callable[["Puzzle"], bool]] = {
    **{rule.key: _is_given(rule.name) for rule in RULES_OF_PLAY if rule.name != "tie_break"},
    "costs": lambda puzzle: bool((puzzle.problem.costs != 1).any()),  # a layout may bring these three too
    "locked": lambda puzzle: bool(puzzle.problem.locked.any()),
    "reversible": lambda puzzle: bool(puzzle.problem.reversible.any()),
    "mixed-states": lambda puzzle: len(puzzle.problem.distinct_states) > 1,
    "any-state": lambda puzzle: ANY in puzzle.problem.goal,
    "uniform": lambda puzzle: puzzle.problem.uniform,
}


def sentences(puzzle: "Puzzle") -> Iterator[str]:
    """What a player must be told of the rules. A long list is cut short."""
    yield from puzzle.layout.legend
    for rule in RULES_OF_PLAY:
        if plain := puzzle.rule_values.get(rule.name):
            shown = list(islice(rule.sentences(puzzle, plain), MOST_SENTENCES + 1))
            yield from shown[:MOST_SENTENCES]
            if len(shown) > MOST_SENTENCES:
                yield f"There are {len(plain) - MOST_SENTENCES:,} more rules of that kind."


def why_not(puzzle: "Puzzle", jam: Jam) -> str:
    """A clause about the press, such as "it is locked"."""
    return next(rule for rule in RULES_OF_PLAY if rule.name == jam.rule).why_not(puzzle, jam)


def unmet(puzzle: "Puzzle", runs: list[tuple[int, int]]) -> str:
    """A clause on why a solution may not end after these presses, even at the goal; empty if it may."""
    return next(filter(None, (rule.unmet(puzzle, runs) for rule in RULES_OF_PLAY)), "")


def played(puzzle: "Puzzle", board: Board, runs: list[tuple[int, int]]) -> tuple[Board, str]:
    """The board after the runs; or the board at the first press that cannot be made, and a clause that says why."""
    problem, boards = puzzle.problem, as_array([board])
    runs = [(move, times) for move, times in runs if times]
    moves, times = moves_and_times(runs)
    if problem.linear and not problem.locked[switches_of(moves)].any():  # this way need not write out the lines' edges
        after, jam = check.replay(problem, boards, problem.counts_of(moves, times)[None])[0], None
    else:
        after, jam = follow(problem, boards[0], runs)
    fault = ""
    if jam and jam.number:
        fault = f"the presses stop at press {jam.number}, of {puzzle.moves.names[jam.move]}, as {why_not(puzzle, jam)}"
    elif jam:
        fault = f"no presses can be made, as {why_not(puzzle, jam)}"
    return Board(packed(after), puzzle.notation), fault
