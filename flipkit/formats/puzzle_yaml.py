"""A puzzle as a short file that a person can edit: its layout and rule as they were declared, less every default."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from flipkit.formats.puzzle_file import from_yaml
from flipkit.model.board import lay_out
from flipkit.model.errors import PuzzleError
from flipkit.model.identity import identity
from flipkit.model.layout import Layout
from flipkit.model.network import Listed, Network
from flipkit.model.puzzle import Puzzle, declared
from flipkit.model.settings import RULES_OF_PLAY, toggles_of, wrap_of
from flipkit.model.values import picture


class _Representer(yaml.representer.SafeRepresenter):
    """Writes text of several lines as a `|` block, and repeats a value rather than making an alias of it."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    def ignore_aliases(self, data: object) -> bool:
        return True


def write(puzzle: Puzzle) -> str:
    """The puzzle as YAML. The text is read back and compared, so it cannot stand for another puzzle."""
    fields = {"name": puzzle.name, "description": puzzle.description} | _layout_fields(puzzle) | _play_fields(puzzle)
    given = {key: value for key, value in fields.items() if value or key == "switches"}
    if "zero_is_lit" in puzzle.declaration[1]:
        given["zero-is-lit"] = puzzle.zero_is_lit
    node: Any = _Representer(default_flow_style=None, sort_keys=False).represent_data(given)  # type: ignore[arg-type]
    node.flow_style = False  # a line for each key, and one for each innermost list or mapping
    text: str = yaml.serialize(node, allow_unicode=True, width=120)
    try:
        is_same = _what_must_survive(declared(from_yaml(text, Path("the export")), {})) == _what_must_survive(puzzle)
    except PuzzleError as error:
        raise PuzzleError(f"this puzzle cannot be written as YAML ({error.cause}); export it to graphml") from None
    if not is_same:
        raise PuzzleError("this puzzle's names would not be read from YAML as they are; export it to graphml")
    return text


def _layout_fields(puzzle: Puzzle) -> dict[str, Any]:
    """The keys that say which switch advances which light."""
    layout, settings = puzzle.declaration
    if isinstance(layout, Network) and (graph := _graph(layout)):
        fields: dict[str, Any] = {"graph": graph}
    elif isinstance(layout, Listed):
        return {"lights": list(layout.light_names), "switches": _switches(puzzle)}
    elif layout.drawing:
        cells = puzzle.layout.tile_at or "o" * len(layout.lights)
        if layout.kind == "shape":
            fields = {"shape": lay_out(cells, layout.rows, ".", "") + "\n"}
        else:
            lines = lay_out(cells, layout.rows, ".", " ").split("\n")
            fields = {"hex": "".join(f"{' ' * (number % 2)}{line}\n" for number, line in enumerate(lines))}
    else:
        rows, columns = len(layout.rows), len(layout.rows[0])
        fields = {layout.kind: f"{rows}x{columns}" if layout.kind == "grid" and rows != columns else columns}
    if "pieces" in settings:
        fields["pieces"] = settings["pieces"]
    elif "stencil" in settings:
        fields["stencil"] = "\n".join(picture(settings["stencil"], "stencil")) + "\n"
    else:
        fields["toggles"] = toggles_of(settings)
    return fields | {"tiles": settings.get("tiles"), "wrap": wrap_of(settings)}


def _graph(layout: Network) -> dict[str, Any] | None:
    """The value of the key `graph`, or None if the edges have steps, which only `switches` can say."""
    if layout.recipe:
        return layout.recipe
    names = layout.light_names
    tails, heads, steps = layout.adjacent()
    pairs = set(zip(tails.tolist(), heads.tolist(), strict=True))
    is_directed = any((b, a) not in pairs for a, b in pairs)
    edges = [[names[a], names[b]] for a, b in sorted(pairs) if is_directed or a <= b]
    graph = {"nodes": list(names), "edges": edges} | ({"directed": True} if is_directed else {})
    return graph if (steps == 1).all() else None


def _switches(puzzle: Puzzle) -> dict[str, Any]:
    layout = puzzle.layout
    switches: dict[str, Any] = {}
    for switch, name in enumerate(layout.switch_names):
        lights, steps = map(np.ndarray.tolist, puzzle.problem.effect(switch))
        names = [layout.light_names[light] for light in lights]
        switches[name] = names if set(steps) <= {1} else dict(zip(names, steps, strict=True))
    return switches


def _play_fields(puzzle: Puzzle) -> dict[str, Any]:
    """The keys for the states, the rules of play and the boards. A default is None or empty, which `write` drops."""
    problem = puzzle.problem
    names = puzzle.layout.switch_names
    notation = puzzle.notation
    states = list(puzzle.states) if isinstance(puzzle.states, tuple) else puzzle.states
    goal = None
    if problem.uniform:
        goal = "uniform"
    elif problem.goal.any():
        goal = _board(puzzle, puzzle.goal)
    rules = puzzle.rule_values
    if not puzzle.pieces and not puzzle.tiles:  # a graph's nodes may have costs of their own, which the file must say
        rules["costs"] = {name: cost for name, cost in zip(names, problem.costs.tolist(), strict=True) if cost > 1}
    return {
        "states": None if states == 2 else states,
        "symbols": list(map(str, notation.symbols.given or ())),
        **{rule.key: rule.as_text(rules[rule.name], notation) for rule in RULES_OF_PLAY if rule.name in rules},
        "start": None if puzzle.start is None else _board(puzzle, puzzle.start),
        "goal": goal,
    }


def _board(puzzle: Puzzle, states: Sequence[Any]) -> str:
    notation = puzzle.notation
    if len(set(states)) == 1:  # one symbol fills a board
        return notation.symbols.write(states[:1])[0]
    if not _keeps_rows(notation.layout):
        return " ".join(notation.symbols.write(states))
    text = notation.write(states)
    return f"{text}\n" if len(notation.layout.rows) > 1 else text


def _keeps_rows(layout: Layout) -> bool:
    """Whether the exported puzzle still has rows. A hexagon, cube or shape loses them when listed as switches."""
    return not isinstance(layout, Listed) or layout.kind in ("grid", "switches")


def _what_must_survive(puzzle: Puzzle) -> list[object]:
    layout, problem = puzzle.layout, puzzle.problem
    texts = [puzzle.name, puzzle.description, puzzle.symbols, list(layout.light_names), list(layout.switch_names)]
    return [*texts, puzzle.start, identity(problem)]
