"""The sentences in which the page explains a puzzle."""

import re

from flipkit.backends.shared.tools import IN_BROWSER
from flipkit.model.errors import plural, quote
from flipkit.model.puzzle import Puzzle
from flipkit.model.rulebook import sentences
from flipkit.model.text.lines import SIZE_HINT
from flipkit.page.teaching import unseen

# A player may never have seen a puzzle file, so its keys are put in other words.
PLAIN_WORDS = {
    "the quota of": "the rule of",
    "the quotas": "the rules on how often things are used",
    "its condition under 'when' needs": "it needs",
    SIZE_HINT: " (the size is set in the step Puzzle)",
}


def in_plain_words(text: str) -> str:
    for words, plain in PLAIN_WORDS.items():
        text = text.replace(words, plain)
    return text


def goal_note(puzzle: Puzzle) -> str:
    if puzzle.goal == "uniform":
        return "Goal: make every light the same."
    states = [state for state in puzzle.goal if state is not None]
    if len(states) < len(puzzle.goal):
        return "Goal: match the pattern, in which ? is any state."
    if len(set(states)) == 1:
        return f"Goal: bring every light to {quote(puzzle.symbols[states[0]])}."
    return "Goal: match the pattern."


def notes(puzzle: Puzzle, has_tracks: bool) -> list[str]:
    """The goal and each rule of play that holds, a sentence each."""
    layout, problem = puzzle.layout, puzzle.problem
    untaught = len(unseen(puzzle))
    holding = {
        goal_note(puzzle): True,
        **dict.fromkeys(sentences(puzzle), True),
        "A slashed switch is locked, and cannot be pressed.": problem.locked.sum() > untaught,
        f"{plural(untaught, 'switch')} still to be taught.": untaught,
        "On a slider, up is forward.": has_tracks,
        "The order of presses matters.": problem.ordered,
        "A press costs 1, or the $ number on its switch. Par is the least cost.": (problem.costs > 1).any(),
        "The cube is unfolded into its faces: Up, Left, Front, Right, Back and Down.": layout.kind == "cube",
    }
    return [note for note, holds in holding.items() if holds]


def caveat(puzzle: Puzzle) -> str:
    """What must be added to a verdict while some switches are still to be taught."""
    switches, untaught = len(puzzle.switches), len(unseen(puzzle))
    return (
        f" That is with only the {plural(switches - untaught, 'switch')} seen so far, of {switches}."
        if untaught
        else ""
    )


def file_name(puzzle: Puzzle) -> str:
    """The name under which the page saves the puzzle. It needs no quotes in a command."""
    words = re.findall(r"[^\W_]+", puzzle.name.lower())
    return f"{'-'.join(words) or 'puzzle'}.yaml"


def too_much(puzzle: Puzzle, is_closest: bool) -> str:
    """What to do about a board that the page could not settle."""
    command = f"flipkit solve {file_name(puzzle)}{' --closest' if is_closest else ''}"
    cause = "This is too much for the page in a browser" if IN_BROWSER else "The page allows only a short search"
    return f'{cause}. For a full search, choose "Save as a file", and run "{command}" where flipkit is installed.'
