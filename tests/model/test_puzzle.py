"""Puzzle's constructors and layouts, `replace`, and what keeps a puzzle immutable."""

import pickle

import networkx as nx
import pytest

import flipkit
from flipkit import Puzzle, PuzzleError


def neighbours(puzzle):
    return nx.Graph(puzzle.replace(toggles="adjacent").graph.edges)


@pytest.mark.parametrize("wrap", [False, True, "horizontal", "vertical"])
def test_a_grid_is_the_graph_that_networkx_builds(wrap):
    periodic = wrap in (True, "vertical"), wrap in (True, "horizontal")
    lattice = nx.grid_2d_graph(range(1, 5), range(1, 7), periodic=periodic)
    assert nx.utils.graphs_equal(Puzzle.from_grid("4x6", wrap=wrap).graph, Puzzle.from_graph(lattice).graph)


@pytest.mark.parametrize(
    ("toggles", "lights"),
    [
        ("diagonal", {(1, 2), (3, 2)}),
        ("knight", {(1, 3), (3, 3)}),
        ("row", {(2, 1), (2, 3)}),
        ("Row + Column + self", {(1, 1), (2, 1), (3, 1), (2, 3)}),
        ("adjacent", {(1, 1), (3, 1)}),
    ],
)
def test_rules_on_a_shape(toggles, lights):
    graph = Puzzle.from_shape("ooo/o.o/ooo", toggles=toggles).graph
    assert dict(graph[2, 1]) == {light: {"step": 1} for light in lights}


def test_wrapped_rules_count_a_cell_once_but_stencils_add_up():
    assert Puzzle.from_grid("1x2", wrap=True, toggles="adjacent").graph[1, 1][1, 2]["step"] == 1
    assert Puzzle.from_grid("1x2", wrap=True, stencil="2.3", states=7).graph[1, 1][1, 2]["step"] == 5


def test_hexagon():
    graph = neighbours(Puzzle.from_hex(3))
    assert set(graph[3, 3]) == {(2, 2), (2, 3), (3, 2), (3, 4), (4, 2), (4, 3)}
    assert sorted(degree for _, degree in graph.degree) == [3] * 6 + [4] * 6 + [6] * 7


def test_cube_cells_touch_where_they_do_in_space():
    side = 3
    # For each face as seen in the cross: its centre, and the directions of its rows and columns.
    faces = {
        "U": ((0, 0, 1), (0, -1, 0), (1, 0, 0)),
        "L": ((-1, 0, 0), (0, 0, -1), (0, -1, 0)),
        "F": ((0, -1, 0), (0, 0, -1), (1, 0, 0)),
        "R": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
        "B": ((0, 1, 0), (0, 0, -1), (-1, 0, 0)),
        "D": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    }
    cube = Puzzle.from_cube(side)
    points = {
        (face, r, c): [
            side * out + (2 * r - 4) * down + (2 * c - 4) * right for out, down, right in zip(*faces[face], strict=True)
        ]
        for face, r, c in cube.lights
    }
    for cell, point in points.items():
        gaps = {other: sum((a - b) ** 2 for a, b in zip(point, there, strict=True)) for other, there in points.items()}
        assert set(neighbours(cube)[cell]) == {other for other, gap in gaps.items() if 0 < gap <= 4}


def test_a_toggle_graph_is_copied_as_it_stands():
    graph = nx.DiGraph([("lever", "lamp", {"step": 2}), ("button", "lamp")])
    graph.nodes["lever"]["cost"] = 5
    puzzle = Puzzle(graph, switches=["lever", "button"], lights=["lamp"], states=3)
    graph.clear()
    assert flipkit.solve(puzzle, [1]).presses == ("button", "button")
    assert flipkit.solve(puzzle.replace(costs={}), [1]).presses == ("lever",)


def test_results_use_the_graphs_own_labels():
    result = flipkit.solve(Puzzle.from_graph(nx.star_graph([frozenset(), 1, "b"])), {frozenset(): 1, 1: 1, "b": 1})
    assert (result.presses, dict(result.counts)) == ((frozenset(),), {frozenset(): 1, 1: 0, "b": 0})


def test_replace_keeps_the_rest():
    locked = [(1, 1)]
    puzzle = Puzzle.from_grid(2, symbols="ab", start="ab/ba", goal="b", locked=locked)
    locked.clear()
    changed = puzzle.replace(symbols="ba")
    assert (changed.start, changed.goal, changed.locked) == (puzzle.start, puzzle.goal, {(1, 1)})
    assert puzzle.replace(size=3, start=None).goal == (1,) * 9
    with pytest.raises(PuzzleError, match="start"):
        Puzzle.from_grid("2x3", start="100/000").replace(size="3x2")


def test_puzzles_and_results_are_immutable_and_can_be_pickled():
    puzzle = flipkit.load("merlin")
    result = flipkit.solve(puzzle, 0)
    for change in (
        lambda: setattr(puzzle, "states", 3),
        lambda: delattr(puzzle, "states"),
        lambda: setattr(result, "cost", 0),
        lambda: puzzle.graph.add_node("x"),
        lambda: result.counts.__setitem__((1, 1), 1),
    ):
        with pytest.raises((AttributeError, nx.NetworkXError)):
            change()
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and flipkit.solve(copy.puzzle, 0) == result


@pytest.mark.parametrize(
    "call",
    [
        lambda: Puzzle("graph"),
        lambda: Puzzle(nx.DiGraph([(0, 1)]), lights=[0]),
        lambda: Puzzle(nx.DiGraph([(0, 1)]), switches=[1]),
        lambda: Puzzle.from_graph(nx.Graph([(1, "1")])),
        lambda: Puzzle.from_switches({"a": "xy"}),
        lambda: Puzzle.from_switches({"a": [1], "b": ["1"]}),
        lambda: Puzzle.from_grid(3, state=3),
        lambda: Puzzle.from_grid(3, states=2.5),
        lambda: Puzzle.from_grid(3, costs=[1]),
        lambda: flipkit.load(5),
        lambda: flipkit.solve("pilots", 1),
        lambda: flipkit.solve(Puzzle.from_grid(3)),
        lambda: flipkit.solve(Puzzle.from_grid(3), 1, backend="fast"),
        lambda: flipkit.solve(Puzzle.from_grid(3), 1, time_limit=float("nan")),
        lambda: flipkit.solve(Puzzle.from_grid(3), 1, threads=0),
        lambda: flipkit.solve_many(Puzzle.from_grid(3), "111/111/111"),
    ],
)
def test_bad_input_raises_puzzle_error(call):
    with pytest.raises(PuzzleError):
        call()


def test_every_public_name_exists():
    assert all(hasattr(flipkit, name) for name in flipkit.__all__)
    assert not hasattr(flipkit, "Solver")


@pytest.mark.parametrize("build", [Puzzle, Puzzle.from_graph])
@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_parallel_edges_count_once_or_are_refused(build, kind):
    graph = kind([("a", "b", {"step": 2})] * 2)
    assert build(graph, states=5).graph["a"]["b"] == {"step": 2}
    graph.add_edge("a", "b")
    with pytest.raises(PuzzleError, match="different steps"):
        build(graph, states=5)


def pair(**attributes):
    """A graph of one edge, a-b, in which node a has these attributes."""
    graph = nx.Graph([("a", "b")])
    graph.nodes["a"].update(attributes)
    return graph


def test_node_costs_come_and_go_with_their_graph():
    costly = Puzzle.from_graph(pair(cost=5), costs={"b": 2})
    assert costly.costs == costly.replace(states=3).costs == {"a": 5, "b": 2}
    assert costly.replace(graph=pair()).costs == {"a": 1, "b": 2}
    assert costly.replace(graph=pair(cost=7), costs={"b": 3}).costs == {"a": 7, "b": 3}
    assert costly.replace(costs={"b": 3}).replace(states=3).costs == {"a": 1, "b": 3}
    assert Puzzle.from_graph(pair(cost=5), costs={"a": 1}).replace(states=3).costs == {"a": 1, "b": 1}
    assert flipkit.load("lights-out", graph=pair(cost=5)).costs == {"a": 5, "b": 1}


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Puzzle(pair(cost=5), switches=["b"], lights=["a"]), "has a cost, but is no switch"),
        (lambda: Puzzle(nx.path_graph(3), switches=[0]), "no switch"),
        (lambda: Puzzle.from_graph(pair(step=2)), "has a 'step'"),
        (lambda: Puzzle.from_graph(pair(locked=True)), "has 'locked'"),
        (lambda: Puzzle.from_graph(nx.Graph([(0, 1, {"cost": 2})])), "has a 'cost'"),
    ],
)
def test_what_a_graph_says_in_the_wrong_place_is_refused(build, cause):
    with pytest.raises(PuzzleError, match=cause):
        build()


def test_only_a_copy_of_a_puzzles_graph_can_be_edited():
    built = Puzzle.from_graph(pair(cost=5)).graph
    for graph in built, pickle.loads(pickle.dumps(built)):
        for attributes in graph.graph, graph.nodes["a"], graph["a"]["b"]:
            with pytest.raises(TypeError, match="copy"):
                attributes["cost"] = 9
    for graph in built.copy(), nx.DiGraph(built), built.to_undirected(), built.reverse():
        graph.nodes["b"]["cost"] = graph["a"]["b"]["step"] = 9
        assert Puzzle(graph).costs == {"a": 5, "b": 9}
