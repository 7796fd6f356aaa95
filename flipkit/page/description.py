"""What the page is told of a puzzle: where to draw it, and how its controls stand."""

import numpy as np

from flipkit.formats.pictures.cells import is_pictured, working_side
from flipkit.model.grid import Shape
from flipkit.model.layout import WITH_HOLES, Layout
from flipkit.model.network import Listed
from flipkit.model.pieces import Pieces
from flipkit.model.puzzle import Puzzle
from flipkit.model.settings import toggles_of, wrap_of
from flipkit.page.notes import notes
from flipkit.page.request import Json
from flipkit.page.teaching import Arrangement, arrangement_of, effects_of, is_teachable, unseen
from flipkit.views.geometry import geometry
from flipkit.views.svg import shades

# The rules that the page offers, in a player's words.
RULES = {"self+adjacent": "itself and its neighbours", "adjacent": "only its neighbours", "self": "only itself"}
SQUARE_RULES = {
    "self+adjacent+diagonal": "itself and the eight around it",
    "self+diagonal": "itself and its diagonal neighbours",
    "row+column": "its whole row and column",
    "self+knight": "itself and those a knight's move away",
    "lines": "a whole row or a whole column",
}
WRAPS = {
    True: "opposite edges meet",
    "horizontal": "left and right edges meet",
    "vertical": "top and bottom edges meet",
}
NAMED_STATES = range(3, 27)  # the numbers of states that a player may want to name
EACH_PIECE_ONCE = [{"each": "piece", "exactly": 1}]


def picture(puzzle: Puzzle, with_buttons: bool = True) -> Json:
    """All that the page needs to draw the puzzle."""
    places = geometry(puzzle, with_buttons)
    return places._asdict() | {
        "nodes": [node._asdict() for node in places.nodes],
        "symbols": puzzle.symbols,
        "shades": shades(puzzle),
        "states": puzzle.problem.states.tolist(),
        "costs": puzzle.problem.costs.tolist(),
        "locked": puzzle.problem.locked.tolist(),
        "goal": puzzle.goal,
    }


def describe(puzzle: Puzzle) -> Json:
    """The picture, and all else that the page needs to play the puzzle. The places of pieces get no buttons."""
    layout, problem = puzzle.layout, puzzle.problem
    drawn = picture(puzzle, with_buttons=not layout.pieces)
    controls = _controls(puzzle)
    return drawn | {
        "name": puzzle.name or "Your puzzle",
        "description": puzzle.description,
        "start": list(puzzle.start) if puzzle.start else None,
        "switches": list(layout.switch_names),
        "reversible": problem.reversible.tolist(),
        "ordered": problem.ordered,
        "effects": [list(effect.items()) for effect in effects_of(puzzle)] if is_teachable(puzzle) else None,
        "unseen": unseen(puzzle),
        "hasLesson": is_teachable(puzzle) and layout.kind == "switches",
        "limitsCounts": problem.limits_counts,
        "pieces": _pieces(puzzle),
        "lattice": _lattice(puzzle),
        "controls": controls,
        "facts": _facts(puzzle, controls),
        "notes": notes(puzzle, any(node["track"] for node in drawn["nodes"])),
    }


def _pieces(puzzle: Puzzle) -> list[Json]:
    """Each piece's steps, and its places: for each light that its first cell can cover, the switch."""
    layout = puzzle.layout
    if not isinstance(layout, Pieces):
        return []
    return [
        {
            "name": piece.name,
            "steps": piece.steps.tolist(),
            "places": dict(zip(layout.first_lights(number).tolist(), layout.pieces[piece.name], strict=True)),
        }
        for number, piece in enumerate(layout.listed)
    ]


def _lattice(puzzle: Puzzle) -> Json | None:
    """For reading pictures: the board's size, each light's place, the side to shrink to, and the lit state."""
    if not is_pictured(puzzle):
        return None
    is_cell = puzzle.layout.is_cell()
    rows, columns = is_cell.shape
    cells, lit = np.argwhere(is_cell).tolist(), int(not puzzle.zero_is_lit)
    return {"rows": rows, "columns": columns, "cells": cells, "side": working_side(puzzle), "lit": lit}


def _controls(puzzle: Puzzle) -> Json:
    """The value of each control, by its name; None where the puzzle has no such control."""
    layout, settings = puzzle.declaration
    is_square, has_pieces = isinstance(layout, Shape), "pieces" in settings
    has_rule = layout.kind != "switches" and not settings.keys() & {"pieces", "stencil", "tiles"}
    toggles = toggles_of(settings)
    rules = RULES | (SQUARE_RULES if is_square else {})
    if is_square and (wrap_of(settings) or puzzle.lit_only):
        del rules["lines"]
    reversible = puzzle.problem.reversible
    turns_back = "some" if reversible.any() and not reversible.all() else bool(reversible.any())
    quotas = puzzle.rule_values.get("quotas", [])
    arrangement = arrangement_of(puzzle)
    return {
        **(arrangement._asdict() if arrangement else dict.fromkeys(Arrangement._fields)),
        "name": puzzle.name,
        "symbols": " ".join(puzzle.symbols) if arrangement and len(puzzle.symbols) in NAMED_STATES else None,
        "size": _size(layout),
        "toggles": toggles if has_rule else None,
        "rules": rules | {toggles: rules.get(toggles, toggles)},
        "wrap": wrap_of(settings) if is_square and toggles != "lines" else None,
        "states": ",".join(map(str, puzzle.states)) if isinstance(puzzle.states, tuple) else str(puzzle.states),
        "reversible": None if has_pieces and quotas else turns_back,
        "ends": puzzle.ends == "stop",
        "lit_only": puzzle.lit_only if puzzle.layout.cells_are_switches or puzzle.lit_only else None,
        "closest": puzzle.closest,
        "once": bool(quotas) if has_pieces and quotas in ([], EACH_PIECE_ONCE) and not turns_back else None,
    }


def _size(layout: Layout) -> str | None:
    if isinstance(layout, Listed) or layout.kind in WITH_HOLES:
        return None
    return f"{len(layout.rows)}x{len(layout.rows[0])}" if layout.kind == "grid" else str(len(layout.rows[0]))


def _facts(puzzle: Puzzle, controls: Json) -> str:
    """A line that sums the puzzle up."""
    facts = []
    if controls["size"]:
        facts.append(f"size {controls['size']}")
    facts.append(str(puzzle.problem))
    if controls["toggles"]:
        facts.append(f"a press changes {controls['rules'][controls['toggles']]}")
    if controls["wrap"]:
        facts.append(WRAPS[controls["wrap"]])
    return " \N{MIDDLE DOT} ".join(facts)
