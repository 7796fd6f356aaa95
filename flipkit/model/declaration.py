"""A puzzle as it is declared, before it is built: a layout with settings, and the changes that can be made to them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from flipkit.model.cube import Cube
from flipkit.model.grid import Grid, Shape
from flipkit.model.hexagon import hexagonal
from flipkit.model.layout import Layout
from flipkit.model.network import Listed, Network
from flipkit.model.settings import Settings, states_of
from flipkit.model.symbols import symbols_in

if TYPE_CHECKING:
    import networkx as nx

# The layouts that one value declares, by their key in a puzzle file.
SIZED: dict[str, Callable[[Any], Layout]] = {"grid": Grid, "shape": Shape, "hex": hexagonal, "cube": Cube}
WHAT_A_PRESS_DOES = "toggles", "stencil", "pieces"  # a puzzle has only one of these

Declaration = tuple[Layout, dict[str, Any]]  # a layout, and settings as they were written


class Changes(Settings, total=False):
    """What can be changed in a puzzle: its settings, its size, or its layout for a graph."""

    size: int | str | tuple[int, int]
    graph: "nx.Graph[Any]"


def with_changes(layout: Layout, settings: dict[str, Any], changes: dict[str, Any]) -> Declaration:
    """Apply the changes, and drop the settings that they displace, such as a stencil under new `toggles`."""
    if "costs" in changes and isinstance(layout, Listed):
        layout = layout.without_costs()
    if "graph" in changes:
        layout, settings = with_layout((layout, settings), Network(changes.pop("graph")))
    if "size" in changes:
        layout = layout.resized(changes.pop("size"))
    if any(changes.get(key) is not None for key in WHAT_A_PRESS_DOES):
        settings |= dict.fromkeys(WHAT_A_PRESS_DOES)
    if "states" in changes and settings.get("symbols") is not None:
        states = states_of(layout, 2 if changes["states"] is None else changes["states"])
        if len(symbols_in(settings["symbols"])) != states.max():
            settings["symbols"] = None
    return layout, settings | changes


def with_layout(declaration: Declaration, layout: Layout) -> Declaration:
    """Put another layout in the place of the declared one, and drop the settings that it has no use for."""
    unused = [] if isinstance(layout, Shape) else ["wrap", "stencil", "pieces"]
    if layout.kind == "switches":
        unused.append("toggles")
    if not layout.drawing:
        unused.append("tiles")
    return layout, declaration[1] | dict.fromkeys(unused)
