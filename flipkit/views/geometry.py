"""Where a puzzle's lights and switches are drawn. The SVG and the page share it. Neighbours are about 1 apart."""

import math
from typing import NamedTuple

import numpy as np

from flipkit.model.cube import FACES
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle, layout_of, problem_of

Point = tuple[float, float]

MOST_SPRUNG = 400  # nodes that a spring layout can untangle quickly
MOST_LINKS = 5000
SIDES = [(0.0, 0.63), (0.0, -0.63), (0.42, 0.55), (-0.42, 0.55), (0.42, -0.55), (-0.42, -0.55)]


class Node(NamedTuple):
    x: float
    y: float
    outline: str  # an SVG path around the origin
    light: int | None  # its position among the lights, if it is one
    switch: int | None
    name: str
    label: Point | None  # where the name is drawn, from the centre, if the place does not tell it


class Link(NamedTuple):
    start: Point
    end: Point
    arrow: bool


class Geometry(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    links: list[Link]
    frames: list[tuple[float, float, float, str]]  # corner, side and name of each face of a cube


def _rounded(half_width: float, half_height: float, r: float) -> str:
    w, h = half_width - r, half_height - r
    corners = [(w, -half_height, r, r), (half_width, h, -r, r), (-w, half_height, -r, -r), (-half_width, -h, r, -r)]
    arcs = (f"{x:.3g} {y:.3g}a{r} {r} 0 0 1 {dx:.3g} {dy:.3g}" for x, y, dx, dy in corners)
    return f"M{'L'.join(arcs)}Z"


SQUARE = _rounded(0.46, 0.46, 0.09)
CIRCLE = _rounded(0.43, 0.43, 0.43)
BUTTON = _rounded(0.46, 0.4, 0.2)
HEXAGON = "M0 -.54L.468 -.27V.27L0 .54L-.468 .27V-.27Z"


def geometry(puzzle: Puzzle) -> Geometry:
    layout = layout_of(puzzle)
    lights, names = len(layout.lights), list(layout.light_names)
    switch_of: list[int | None] = list(range(lights))
    apart: list[int] = []
    if not layout.cells_are_switches:
        positions = {name: at for at, name in enumerate(layout.switch_names)}
        switch_of = [positions.pop(name, None) for name in names]
        apart = list(positions.values())
    node_of = np.zeros(len(layout.switches), np.int64)
    for node, switch in enumerate([*switch_of, *apart]):
        if switch is not None:
            node_of[switch] = node
    names += [layout.switch_names[switch] for switch in apart]
    pairs: list[tuple[int, int]] = []
    centres = layout.centres()
    outline = CIRCLE if centres is None else HEXAGON if layout.kind == "hex" else SQUARE
    frames = []
    if centres is None:
        if problem_of(puzzle).wiring.size <= MOST_LINKS:
            edges = zip(
                node_of[problem_of(puzzle).edges.switch].tolist(), problem_of(puzzle).edges.light.tolist(), strict=True
            )
            pairs = [(a, b) for a, b in edges if a != b]
        centres = _untangled(len(names), pairs)
    elif layout.kind == "cube":
        side = len(layout.rows[0])
        centres = centres + centres // side * 0.3
        frames = [
            (x * (side + 0.3) + 0.23, y * (side + 0.3) + 0.23, side + 0.14, name) for name, (x, y) in FACES.items()
        ]
    elif (beside := layout.switch_centres()) is not None:
        centres = np.vstack([centres, beside])
    elif apart:
        columns = max(len(layout.rows[0]), math.isqrt(len(apart)))
        centres = np.vstack([centres, _lattice(len(apart), columns) * (1.1, 1.3) + (0, len(layout.rows) + 0.4)])
    named = range(0 if outline == CIRCLE else lights, len(names))
    labels = _labels(centres, pairs, named) if layout.switch_centres() is None else dict.fromkeys(named, (0.0, 0.0))
    margin = np.array([max(1.0, 0.08 * min(max(map(len, names)), 24) + 0.45), 1.0] if named else [0.8, 0.8])
    centres = centres - centres.min(axis=0) + margin
    points = [(round(x, 3), round(y, 3)) for x, y in centres.tolist()]
    nodes = [
        Node(*points[at], outline if at < lights else BUTTON, at if at < lights else None, switch, name, labels.get(at))
        for at, (switch, name) in enumerate(zip([*switch_of, *apart], names, strict=True))
    ]
    width, height = (centres.max(axis=0) + margin).round(3).tolist()
    return Geometry(width, height, nodes, _links(points, pairs), frames)


def _labels(centres: Array, pairs: list[tuple[int, int]], named: range) -> dict[int, Point]:
    """Each name goes where it is furthest from the node's links, and below if nothing is in the way."""
    sides = np.array(SIDES) / np.linalg.norm(SIDES, axis=1, keepdims=True)
    blocked = np.full((len(centres), len(sides)), 0.6)
    for a, b in pairs:
        towards = sides @ (centres[b] - centres[a]) / math.dist(centres[a], centres[b])
        blocked[a], blocked[b] = np.maximum(blocked[a], towards), np.maximum(blocked[b], -towards)
    return {node: SIDES[blocked[node].argmin()] for node in named}


def _links(points: list[Point], pairs: list[tuple[int, int]]) -> list[Link]:
    """A line for each pair, from rim to rim. Two opposite edges share one line without an arrow."""
    links, known = [], set(pairs)
    for a, b in pairs:
        if (one_way := (b, a) not in known) or a < b:
            start, end = np.array(points[a]), np.array(points[b])
            rim = (end - start) * 0.47 / math.dist(start, end)
            links.append(Link(tuple((start + rim).round(3).tolist()), tuple((end - rim).round(3).tolist()), one_way))
    return links


def _lattice(count: int, columns: int) -> Array:
    return np.column_stack(np.divmod(np.arange(count), columns)[::-1]).astype(float)


def _untangled(count: int, pairs: list[tuple[int, int]]) -> Array:
    """Places whose distances follow those in the graph, by stress majorisation, the best of a few seeded starts."""
    if count > MOST_SPRUNG or not pairs:
        return _lattice(count, math.ceil(1.5 * count**0.5)) * 1.6
    import networkx as nx

    graph = nx.empty_graph(count)
    graph.add_edges_from(pairs)
    wanted = nx.floyd_warshall_numpy(graph)
    wanted = np.minimum(wanted, wanted[np.isfinite(wanted)].max() + 1)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    rng = np.random.default_rng(0)
    tries: list[tuple[float, int, Array]] = []
    for _ in range(max(1, min(8, 300 // count))):
        places = rng.random((count, 2))
        for _ in range(300):
            gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(count)
            pulls = weights * wanted / gaps
            places = inverse @ (np.diag(pulls.sum(axis=1)) - pulls) @ places
        tries.append((round(float((weights * (gaps - wanted) ** 2).sum()), 3), len(tries), places))
    places = min(tries)[2]
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T  # the long way across the page
    places *= np.where(places[0] > 0, -1, 1)
    return _spread(places * 2.4)


def _spread(places: Array) -> Array:
    """Push apart the nodes that are too close to read."""
    for _ in range(100):
        offsets = places[:, None] - places
        gaps = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        places = places + (offsets / gaps * np.maximum(1.6 - gaps, 0)).sum(axis=1) / 4
    return places
