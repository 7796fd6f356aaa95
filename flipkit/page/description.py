"""What the page is told of a puzzle: where to draw it, how its controls stand, and what its marks mean."""

from typing import Any

from flipkit.model.errors import quote
from flipkit.model.grid import Shape
from flipkit.model.layout import Layout
from flipkit.model.network import Listed
from flipkit.model.puzzle import Puzzle, declaration_of, layout_of, problem_of, rules_of
from flipkit.model.settings import RULES_OF_PLAY, toggles_of
from flipkit.views import constraints
from flipkit.views.geometry import geometry
from flipkit.views.svg import shades, size_of

Json = dict[str, Any]

MOST_TAUGHT = 100  # lights, or switches

# The rules that the page offers, in a player's words.
RULES = {"self+adjacent": "itself and its neighbours", "adjacent": "only its neighbours", "self": "only itself"}
SQUARE_RULES = {
    "self+adjacent+diagonal": "itself and the eight around it",
    "self+diagonal": "itself and its diagonal neighbours",
    "row+column": "its whole row and column",
    "self+knight": "itself and those a knight's move away",
    "lines": "a whole row or a whole column",
}


def picture(puzzle: Puzzle) -> Json:
    """All that the page needs to draw the puzzle."""
    places = geometry(puzzle)
    return places._asdict() | {
        "nodes": [node._asdict() for node in places.nodes],
        "symbols": puzzle.symbols,
        "shades": shades(puzzle),
        "states": problem_of(puzzle).states.tolist(),
        "costs": problem_of(puzzle).costs.tolist(),
        "locked": problem_of(puzzle).locked.tolist(),
        "goal": puzzle.goal,
    }


def describe(puzzle: Puzzle) -> Json:
    """The picture, and all else that the page needs to play the puzzle."""
    problem = problem_of(puzzle)
    drawn = picture(puzzle)
    controls = _controls(puzzle)
    return drawn | {
        "name": puzzle.name or "Your puzzle",
        "description": puzzle.description,
        "start": list(puzzle.start) if puzzle.start else None,
        "reversible": problem.reversible.tolist(),
        "ordered": problem.ordered,
        "effects": effects(puzzle) if is_teachable(puzzle) else None,
        "controls": controls,
        "facts": _facts(puzzle, controls),
        "notes": _notes(puzzle, any(node["track"] for node in drawn["nodes"])),
    }


def effects(puzzle: Puzzle) -> list[list[tuple[int, int]]]:
    """For each switch, its lights with their steps."""
    found: list[list[tuple[int, int]]] = [[] for _ in puzzle.switches]
    for switch, light, step in zip(*(column.tolist() for column in problem_of(puzzle).edges), strict=True):
        found[switch].append((light, step))
    return found


def is_teachable(puzzle: Puzzle) -> bool:
    """Whether the puzzle is small, and would be drawn the same if it were rewritten as a list of switches."""
    layout = layout_of(puzzle)
    has_own_buttons = bool(layout.pieces) or layout.switch_centres() is not None
    return layout.kind in ("grid", "switches") and not has_own_buttons and size_of(puzzle) <= MOST_TAUGHT


def _controls(puzzle: Puzzle) -> Json:
    """The value of each control, by the key that it changes; None where the puzzle has no such control."""
    layout, settings = declaration_of(puzzle)
    is_square = isinstance(layout, Shape)
    has_rule = layout.kind != "switches" and not settings.keys() & {"stencil", "pieces"}
    toggles = toggles_of(settings)
    return {
        "size": _size(layout),
        "toggles": toggles if has_rule else None,
        "rules": {toggles: toggles} | RULES | (SQUARE_RULES if is_square else {}),
        "wrap": str(settings.get("wrap", False)).lower() != "false" if is_square else None,
        "states": ",".join(map(str, puzzle.states)) if isinstance(puzzle.states, tuple) else str(puzzle.states),
        "reversible": bool(puzzle.reversible),
        "ends": puzzle.ends == "stop",
        "lit_only": None if "pieces" in settings else puzzle.lit_only,
        "closest": puzzle.closest,
    }


def _size(layout: Layout) -> str | None:
    if isinstance(layout, Listed) or layout.kind == "shape":
        return None
    return f"{len(layout.rows)}x{len(layout.rows[0])}" if layout.kind == "grid" else str(len(layout.rows[0]))


def _facts(puzzle: Puzzle, controls: Json) -> str:
    """A line that sums the puzzle up."""
    facts = []
    if controls["size"]:
        facts.append(f"size {controls['size']}")
    facts.append(str(problem_of(puzzle)))
    if controls["toggles"]:
        facts.append(f"a press changes {controls['rules'][controls['toggles']]}")
    if controls["wrap"]:
        facts.append("edges meet")
    return " \N{MIDDLE DOT} ".join(facts)


def _notes(puzzle: Puzzle, has_tracks: bool) -> list[str]:
    """The goal and each rule of play that holds, a sentence each."""
    problem = problem_of(puzzle)
    notes = {
        _goal_note(puzzle): True,
        **{rule.note: True for rule in RULES_OF_PLAY if rule.note and rule.name in rules_of(puzzle)},
        **dict.fromkeys(constraints.notes(puzzle), True),
        **dict.fromkeys(_piece_notes(puzzle), True),
        "Up is forward. Click a slider's track to move it that way.": has_tracks,
        "The order of presses matters.": problem.ordered,
        "A press costs 1, or the $ number on its switch. Par is the least cost.": (problem.costs > 1).any(),
        "The cube is unfolded into its faces: Up, Left, Front, Right, Back and Down.": layout_of(puzzle).kind == "cube",
    }
    return [note for note, holds in notes.items() if holds]


def _piece_notes(puzzle: Puzzle) -> list[str]:
    _, settings = declaration_of(puzzle)
    if "pieces" not in settings:
        return []
    pieces = "; ".join(f"{name} is {picture}" for name, picture in settings["pieces"].items())
    example = layout_of(puzzle).switch_names[0]
    return [
        f"A button such as {example} puts that piece down, with its top left corner at that row and column.",
        f"The pieces, with / between their rows: {pieces}",
    ]


def _goal_note(puzzle: Puzzle) -> str:
    if puzzle.goal == "uniform":
        return "Goal: make every light the same."
    states = [state for state in puzzle.goal if state is not None]
    if len(states) < len(puzzle.goal):
        return "Goal: match the small picture. A light marked ? may end in any state."
    if len(set(states)) == 1:
        return f"Goal: bring every light to {quote(puzzle.symbols[states[0]])}."
    return "Goal: match the small picture."
