"""Where a puzzle's lights and switches are drawn. The SVG and the page share it. Neighbours are about 1 apart."""

import math
from typing import NamedTuple

import numpy as np

from flipkit.model.cube import FACES
from flipkit.model.layout import HEXAGONAL, Array, Layout
from flipkit.model.puzzle import Puzzle

Point = tuple[float, float]

MOST_UNTANGLED = 400  # nodes that stress majorisation can lay out quickly
MOST_LINKS = 5000
MOST_IN_A_ROW = 12
TRACK = 0.8, 3.2  # how far below its light a slider's track begins and ends
# How far the middle of a link may be from the straight line, downward, in order of preference.
BENDS = np.array([0, *(side * bend for bend in (0.4, 0.8, 1.2, 1.6, 2.2, 3) for side in (-1, 1))])
CLEARANCE = 0.62  # from a link to the centre of a node that it passes
# Where a name may be drawn, from its node's centre, in order of preference.
SIDES = [(0.0, 0.63), (0.0, -0.63), (0.42, 0.55), (-0.42, 0.55), (0.42, -0.55), (-0.42, -0.55)]


class Node(NamedTuple):
    """A light, a switch, or a light and the switch of the same name. The y axis points down."""

    x: float
    y: float
    outline: str  # an SVG path around the origin
    light: int | None  # its position among the lights, if it is one
    switch: int | None
    name: str
    label: Point | None  # where the name is drawn, from the centre, if the place does not tell it
    track: tuple[float, float] | None  # a slider's: how far below the centre its last state and its state 0 are
    tile: str  # its character in the puzzle's picture, if the puzzle has tiles


class Link(NamedTuple):
    """A curve from a switch to one of its lights. It has no arrow if there is an edge each way."""

    start: Point
    end: Point
    arrow: bool
    via: Point  # the control point of its curve


class Frame(NamedTuple):
    """A face of a cube."""

    x: float
    y: float
    side: float
    name: str
    label: Point


class Geometry(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    links: list[Link]
    frames: list[Frame]


def _rounded(half_width: float, half_height: float, r: float) -> str:
    """The SVG path of a rectangle around the origin, with corners of radius r."""
    w, h = half_width - r, half_height - r
    corners = [(w, -half_height, r, r), (half_width, h, -r, r), (-w, half_height, -r, -r), (-half_width, -h, r, -r)]
    arcs = (f"{x:.3g} {y:.3g}a{r} {r} 0 0 1 {dx:.3g} {dy:.3g}" for x, y, dx, dy in corners)
    return f"M{'L'.join(arcs)}Z"


SQUARE = _rounded(0.46, 0.46, 0.09)
CIRCLE = _rounded(0.43, 0.43, 0.43)
BUTTON = _rounded(0.46, 0.4, 0.2)
HEXAGON = "M0 -.54L.468 -.27V.27L0 .54L-.468 .27V-.27Z"


def geometry(puzzle: Puzzle, with_buttons: bool = True) -> Geometry:
    """Lay the puzzle out. The nodes are the lights, and then the **buttons**: the switches that are not lights.

    A layout with places of its own keeps them, and needs no links. A small chain or list of switches is drawn as a row
    of lights under a row of buttons. Anything else is drawn as a graph.
    """
    layout, problem = puzzle.layout, puzzle.problem
    lights = len(layout.lights)
    switch_at = _switch_at_each_node(layout)[: None if with_buttons else lights]
    names = [*layout.light_names, *(layout.switch_names[switch] for switch in switch_at[lights:])]
    buttons = range(lights, len(names))
    cells = layout.centres()
    pairs = _pairs(puzzle, switch_at) if cells is None else []
    is_chain = bool(pairs) and all(abs(a - b) == 1 for a, b in pairs)
    is_row = cells is None and max(lights, len(buttons)) <= MOST_IN_A_ROW and (layout.kind == "switches" or is_chain)
    tracks = dict.fromkeys(np.flatnonzero(problem.states > 2).tolist(), TRACK) if is_row and problem.stops else {}

    labels: dict[int, Point] = {}
    outline = CIRCLE
    if cells is not None:
        centres = _on_cells(layout, cells, len(buttons))
        outline = HEXAGON if layout.kind in HEXAGONAL else SQUARE
    elif is_row:
        centres = np.vstack([_row(lights, 0), _row(len(buttons), -2.6)])
        labels = dict.fromkeys(range(lights), (0.0, TRACK[1] + 0.45 if tracks else 0.68))
    else:
        centres = _untangled(len(names), pairs)
        labels = _labels(centres, pairs)
    for button in buttons:
        if len(names[button]) <= 4:  # it fits inside the button
            labels[button] = (0.0, 0.0)
        else:
            labels.setdefault(button, (0.0, -0.63 if is_row else 0.63))

    # Shift everything that is drawn to within a margin of the origin. Long names need a wider margin.
    curves = _links(centres, pairs, is_row)
    curve_middles = [(start + 2 * via + end) / 4 for start, via, end in curves.values()]
    track_ends = [centres[light] + (0, TRACK[1]) for light in tracks]
    drawn = np.vstack([centres, *curve_middles, *track_ends])
    longest_name = min(max(map(len, names)), 24)
    has_text = bool(labels) or layout.kind == "cube"
    margin = np.array([max(1.0, 0.08 * longest_name + 0.45), 1.0] if has_text else [0.8, 0.8])
    shift = margin - drawn.min(axis=0)
    width, height = (drawn.max(axis=0) + shift + margin).round(3).tolist()

    points = [(round(x, 3), round(y, 3)) for x, y in (centres + shift).tolist()]
    nodes = []
    for node, (point, switch, name) in enumerate(zip(points, switch_at, names, strict=True)):
        shape, light = (outline, node) if node < lights else (BUTTON, None)
        tile = layout.tile_at[node] if layout.tile_at else ""
        nodes.append(Node(*point, shape, light, switch, name, labels.get(node), tracks.get(node), tile))
    links = []
    edges = set(pairs)
    for (a, b), curve in curves.items():
        start, via, end = map(tuple, (curve + shift).round(3).tolist())
        links.append(Link(start, end, arrow=(b, a) not in edges, via=via))
    return Geometry(width, height, nodes, links, _frames(layout, points))


def _switch_at_each_node(layout: Layout) -> list[int | None]:
    """The lights come first, each with the switch of its name if there is one, and then the other switches."""
    if layout.cells_are_switches:
        return list(range(len(layout.lights)))
    unplaced = {name: switch for switch, name in enumerate(layout.switch_names)}
    at_lights = [unplaced.pop(name, None) for name in layout.light_names]
    return [*at_lights, *unplaced.values()]


def _pairs(puzzle: Puzzle, switch_at: list[int | None]) -> list[tuple[int, int]]:
    """The nodes at the ends of each edge, unless there are too many to draw."""
    problem = puzzle.problem
    if problem.wiring.size > MOST_LINKS:
        return []
    node_of = {switch: node for node, switch in enumerate(switch_at)}
    edges = zip(problem.edges.switch.tolist(), problem.edges.light.tolist(), strict=True)
    return [(node_of[switch], light) for switch, light in edges if node_of[switch] != light]


def _row(count: int, y: float) -> Array:
    return np.column_stack([(np.arange(count) - (count - 1) / 2) * 1.5, np.full(count, y)])


def _on_cells(layout: Layout, cells: Array, buttons: int) -> Array:
    """The places of the layout's cells, and then those of the buttons."""
    if layout.kind == "cube":  # leave a gap between the faces
        return np.asarray(cells + cells // len(layout.rows[0]) * 0.3)
    if layout.pieces and buttons:
        return np.vstack([cells, _places_by_piece(layout)])
    button_centres = layout.switch_centres()
    if button_centres is None:  # put them in rows under the board
        columns = max(len(layout.rows[0]), math.isqrt(buttons))
        button_centres = _lattice(buttons, columns) * (1.0, 1.2) + (0, len(layout.rows) + 0.4)
    return np.vstack([cells, button_centres])


def _places_by_piece(layout: Layout) -> Array:
    """Rows of buttons under the board, far enough apart for their names. Each piece begins a row."""
    across, down = 0.14 * min(max(map(len, layout.switch_names)), 24) + 0.3, 1.5
    columns = min(max(map(len, layout.pieces.values())), 2 * math.isqrt(len(layout.switches)))
    corner = np.array([(len(layout.rows[0]) - 1 - (columns - 1) * across) / 2, len(layout.rows) + 0.4])
    blocks = []
    for places in layout.pieces.values():
        blocks.append(corner + _lattice(len(places), columns) * (across, down))
        corner[1] = blocks[-1][-1, 1] + down
    return np.vstack(blocks)


def _frames(layout: Layout, points: list[Point]) -> list[Frame]:
    """A frame for each face of a cube. Its name is above it, or to the left for F and D, which have a face above."""
    if layout.kind != "cube":
        return []
    side = len(layout.rows[0])
    frames = []
    for name, (x, y) in zip(FACES, points[:: side**2], strict=True):
        middle = (side - 1) / 2
        label = {"F": (x - 0.85, y - 0.85), "D": (x - 0.9, y + middle)}.get(name, (x + middle, y - 0.8))
        frames.append(Frame(x - 0.57, y - 0.57, side + 0.14, name, label))
    return frames


def _labels(centres: Array, pairs: list[tuple[int, int]]) -> dict[int, Point]:
    """Each name goes where it is furthest from the node's links, and below if nothing is in the way."""
    sides = np.array(SIDES) / np.linalg.norm(SIDES, axis=1, keepdims=True)
    # For each node and side, the cosine of the angle to the nearest link. Anything up to 0.6 counts as clear.
    blocked = np.full((len(centres), len(sides)), 0.6)
    for a, b in pairs:
        towards = sides @ (centres[b] - centres[a]) / math.dist(centres[a], centres[b])
        blocked[a], blocked[b] = np.maximum(blocked[a], towards), np.maximum(blocked[b], -towards)
    return {node: SIDES[side] for node, side in enumerate(blocked.argmin(axis=1))}


def _links(centres: Array, pairs: list[tuple[int, int]], is_row: bool) -> dict[tuple[int, int], Array]:
    """The start, control point and end of a curve for each pair, from rim to rim. Two opposite edges share one."""
    links = {}
    edges = set(pairs)
    obstacles = centres if len(centres) <= MOST_UNTANGLED else centres[:0]
    rim = 0.47  # from a node's centre
    for a, b in pairs:
        if (b, a) not in edges or a < b:
            via = _control_point(centres[a], centres[b], obstacles, is_row)
            start, end = (tip + (via - tip) * rim / math.dist(via, tip) for tip in (centres[a], centres[b]))
            links[a, b] = np.array([start, via, end])
    return links


def _control_point(start: Array, end: Array, centres: Array, is_row: bool) -> Array:
    """The control point of the least bent parabola that clears the nodes on its way, or else that comes nearest to."""
    length = math.dist(start, end)
    along = (end - start) / length
    down = np.array([-along[1], along[0]]) * (1 if along[0] >= 0 else -1)
    shares = (centres - start) @ along / length  # how far each node is along the line, from 0 to 1
    offsets = (centres - start) @ down  # and how far it is to the side
    between = (shares > 1e-6) & (shares < 1 - 1e-6)
    shares, offsets = shares[between], offsets[between]
    bends = BENDS[BENDS <= 0] if is_row else BENDS  # under a row are its names and tracks
    # A parabola is 4 * bend * share * (1 - share) from the line. Its slope turns an offset from it into a distance.
    slopes = 4 * bends[:, None] * (1 - 2 * shares) / length
    gaps = abs(offsets - 4 * bends[:, None] * shares * (1 - shares)) / np.hypot(1, slopes)
    bend = bends[gaps.min(axis=1, initial=CLEARANCE).argmax()]
    return np.asarray((start + end) / 2 + 2 * bend * down)


def _lattice(count: int, columns: int) -> Array:
    """So many points of a square grid, row by row."""
    y, x = np.divmod(np.arange(count), columns)
    return np.column_stack([x, y]).astype(float)


def _untangled(count: int, pairs: list[tuple[int, int]]) -> Array:
    """Places whose distances follow those in the graph, by stress majorisation, the best of a few seeded starts."""
    if count > MOST_UNTANGLED or not pairs:
        return _lattice(count, math.ceil(1.5 * count**0.5)) * 1.6
    import networkx as nx

    graph = nx.empty_graph(count)
    graph.add_edges_from(pairs)
    wanted = nx.floyd_warshall_numpy(graph)
    wanted = np.minimum(wanted, wanted[np.isfinite(wanted)].max() + 1)  # separate components stay near each other
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    rng = np.random.default_rng(0)
    tries: list[tuple[float, Array]] = []
    for _ in range(max(1, min(8, 300 // count))):
        places = rng.random((count, 2))
        for _ in range(300):
            gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(count)
            pulls = weights * wanted / gaps
            places = inverse @ (np.diag(pulls.sum(axis=1)) - pulls) @ places
        stress = float((weights * (gaps - wanted) ** 2).sum())
        tries.append((round(stress, 3), places))  # rounded, so that noise does not choose between equal layouts
    _, places = min(tries, key=lambda attempt: attempt[0])
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T  # the long way across the page
    places *= np.where(places[0] > 0, -1, 1)  # the first node goes to the top left
    return _spread(places * 2.4)


def _spread(places: Array) -> Array:
    """Push apart the nodes that are too close to read."""
    for _ in range(100):
        offsets = places[:, None] - places
        gaps = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        places = places + (offsets / gaps * np.maximum(1.6 - gaps, 0)).sum(axis=1) / 4
    return places
