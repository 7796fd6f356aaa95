"""Tiles, hexagons as pictures, sparse matrices, lists of costs, and rules that are read back."""

import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from support import constraints
from support.locks import brute_force
from support.routes import able, every_level, first_solutions, solve_by

import flipkit
from flipkit import Puzzle, PuzzleError

KEYS = "quotas", "when", "avoid", "require", "pieces", "tiles"


def random_tiles(seed):
    """A puzzle, and the settings that made it."""
    rng = random.Random(seed)
    is_hex, width = rng.random() < 0.3, rng.randint(1, 3)
    rows = ["".join(rng.choices(".+x#", k=width)) for _ in range(rng.randint(0, 1))] + ["x".ljust(width, "+")]
    rules = [{}, {"toggles": "self"}, {"toggles": "adjacent"}]
    if not is_hex:
        rules += [{"toggles": "row+diagonal"}, {"toggles": "row+column"}, {"stencil": "1.2/.1./..1"}]
    extras = [{}, {}, {"cost": 3}, {"locked": True}, {"reversible": True, "cost": 2}]
    tiles = {character: rng.choice(rules) | rng.choice(extras) for character in "+x#?"}
    settings = rng.choice(rules) | {"states": rng.randint(2, 3)} | ({} if is_hex else {"wrap": rng.random() < 0.3})
    make = Puzzle.from_hex if is_hex else Puzzle.from_shape
    return make(rows, tiles=tiles, **settings), make(rows, **settings), rows, tiles


tiled = st.integers(0, 2**32).map(random_tiles)


@given(tiled)
def test_each_cell_does_what_its_tile_would_on_a_whole_board(case):
    puzzle, plain, rows, tiles = case
    for column, (r, c) in enumerate(puzzle.switches):
        tile = tiles[rows[r - 1][c - 1]]
        alike = plain.replace(**{key: tile[key] for key in tile.keys() & {"toggles", "stencil"}})
        assert puzzle.matrix[:, column].tolist() == alike.matrix[:, column].tolist()
        own = puzzle.costs[r, c], (r, c) in puzzle.locked, (r, c) in puzzle.reversible
        assert own == (tile.get("cost", 1), "locked" in tile, "reversible" in tile)
    assert ("locked" in puzzle.rules, "reversible" in puzzle.rules) == (bool(puzzle.locked), bool(puzzle.reversible))


@given(tiled, st.randoms(use_true_random=False))
def test_tiles_through_every_back_end_and_export(tmp_path_factory, case, rng):
    puzzle = case[0].replace(costs={case[0].switches[0]: 1})
    board = tuple(rng.randrange(puzzle.states) for _ in puzzle.lights)
    expected = brute_force(puzzle, board)
    for backend in able(puzzle):
        assert first_solutions(backend, puzzle, board) == expected
    for to in "yaml", "graphml":
        (path := tmp_path_factory.mktemp("export") / f"p.{to}").write_text(flipkit.export(puzzle, board, to=to))
        loaded = flipkit.load(path)
        assert first_solutions("auto", loaded, None) == expected and str(loaded.start) == str(puzzle.play(board, []))
        assert to == "graphml" or loaded.tiles == puzzle.tiles
    result = flipkit.solve(puzzle, board)
    assert "Tile x" in flipkit.draw(result) and "the tiles" in flipkit.explain(result, working=True)


def test_the_puzzle_overrides_a_cost_and_adds_to_the_locks():
    puzzle = Puzzle.from_shape("abb", tiles={"a": {"locked": True}, "b": {"cost": 5}}, costs={"1,2": 1}, locked=["1,3"])
    assert list(puzzle.costs.values()) == [1, 1, 5] and puzzle.locked == {(1, 1), (1, 3)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shape: ox\ntiles: {o: {}}", "line 2: 'x' stands in the picture, but not under 'tiles'"),
        ("grid: 2\ntiles: {o: {}}", "this puzzle has none"),
        ("hex: 2\ntiles: {o: {}}", "this puzzle has none"),
        ("shape: oo\npieces: [x]\ntiles: {o: {}}", "with 'pieces'"),
        ("shape: oo\ntoggles: lines\ntiles: {o: {}}", "with 'toggles: lines'"),
        ("shape: oo\ntiles: {o: lines}", "cannot have the rule 'lines'"),
        ("shape: oo\ntiles:\n  o:\n", "line 3: the tile 'o' is empty"),
        ("shape: oo\ntiles: {o: {}, oo: {}}", "'oo' cannot name a tile"),
        ("shape: oo\ntiles: {o: {costs: 2}}", "did you mean 'cost'"),
        ("shape: oo\ntiles: {o: {}, x: {stencil: 11}}", "in the tile 'x', a stencil needs odd sides"),
        ("shape: oo\ntiles: {o: {stencil: 1, toggles: self}}", "not both"),
        ("shape: oo\ntiles:\n  o:\n    stencil:\n      1\n      1\n      1\n", "YAML folded the rows"),
        ("hex: oo/oo\ntiles: {o: diagonal}", "unknown hex picture rule"),
        ("hex: |\n   o o\n   o o o\n", "line 3: hex has uneven rows"),
        ("hex:\n  o o\n  o o\n", "YAML folded the rows"),
        ("hex: three", "the side of a hexagon must be a whole number"),
        ("hex: 3x3", "the side of a hexagon must be a whole number"),
        ("grid: 2\ncosts: [1, 2]", "2 costs for 4 switches"),
        ("grid: 1\ncosts: [1000001]", "from 1 to 1000000"),
    ],
)
def test_what_is_refused(tmp_path, text, message):
    (path := tmp_path / "p.yaml").write_text(text)
    with pytest.raises(PuzzleError, match=message):
        flipkit.load(path)


@given(
    st.lists(st.text(".o", min_size=4, max_size=4), min_size=1, max_size=4).filter(lambda rows: "o" in "".join(rows))
)
def test_each_cell_of_a_hex_picture_touches_six_others(rows):
    puzzle = Puzzle.from_hex("\n".join(" ".join(row) for row in rows), toggles="adjacent")
    for r, c in puzzle.lights:
        around = {(r, c - 1), (r, c + 1), *product((r - 1, r + 1), (c - 1, c) if r % 2 else (c, c + 1))}
        assert set(puzzle.graph[r, c]) == around & set(puzzle.lights)


def test_a_drawn_hexagon_has_a_hexagon_s_symmetries():
    drawn, named = Puzzle.from_hex(".oo/ooo/.oo"), Puzzle.from_hex(2)
    assert len(every_level(drawn, up_to_symmetry=True)) == len(every_level(named, up_to_symmetry=True))


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array, sparse.lil_array, sparse.dok_array])
@pytest.mark.parametrize("kind", [int, bool, float])
def test_a_sparse_matrix_is_read_as_its_dense_form(form, kind):
    dense = np.array([[1, 0, -2, 0], [0, 0, 1, 0], [0, 0, 0, 0]]).astype(kind)
    assert Puzzle.from_matrix(form(dense)).matrix.tolist() == dense.astype(int).tolist()


def test_a_sparse_matrix_is_neither_changed_nor_made_dense():
    twice = sparse.coo_array(([1, 2, 0], ([5, 5, 7], [9, 9, 9])), shape=(10**5, 10**5))
    assert list(Puzzle.from_matrix(twice).graph.edges(data="step")) == [(9, 5, 3)] and twice.nnz == 3
    with pytest.raises(PuzzleError, match="step"):
        Puzzle.from_matrix(twice / 2)


@pytest.mark.parametrize("route", ["auto", "kernel", "sets", "buckets"])
def test_costs_may_add_up_beyond_32_bits(route):
    rng = np.random.default_rng(0)
    matrix = np.hstack([np.eye(90, dtype=int), rng.integers(16, size=(90, 2)) * (rng.random((90, 2)) < 0.9)])
    costs, board = rng.integers(990, 1001, 92), rng.integers(16, size=90)
    cheap, dear = (Puzzle.from_matrix(matrix, states=16, costs=np.rint(costs * scale)) for scale in (1, 1e3))
    assert solve_by(route, dear, board).presses == flipkit.solve(cheap, board).presses


def test_the_worst_case_needs_no_row_for_each_cost():
    dials = Puzzle.from_matrix([[1, 1]], states=256, costs=[10**6, 10**6 - 1])
    assert flipkit.analyze(dials, worst=True).worst == 255 * (10**6 - 1)


@given(constraints.games().map(lambda game: game.puzzle) | tiled.map(lambda case: case[0]))
def test_rules_are_read_back_as_replace_takes_them(puzzle):
    again = puzzle.replace(**{key: getattr(puzzle, key) for key in KEYS})
    assert flipkit.export(again, to="yaml") == flipkit.export(puzzle, to="yaml")


def test_a_stencil_may_be_an_array_and_is_copied():
    stencil = np.ones((3, 3), int)
    puzzle = Puzzle.from_shape("oxo/xox", stencil=stencil, tiles={"x": {"stencil": "111"}, "o": {}})
    stencil[0, 0] = 0
    assert puzzle.matrix.sum() == 21 and np.array_equal(puzzle.replace(name="Copy").matrix, puzzle.matrix)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Puzzle.from_hex(2, pieces=False), "no meaning"),
        (lambda: Puzzle.from_grid(2, symbols={"a", "b"}), "a set has no order"),
        (lambda: Puzzle.from_grid("1x2", states={2, 3}), "states must be"),
        (lambda: Puzzle.from_grid(2, toggles="lines", stencil=np.ones((3, 3), int)), "stencil"),
        (lambda: Puzzle.from_switches({"a": [None]}), "is not a name"),
        (lambda: flipkit.draw(("lights-out", "1")), "is not a Puzzle"),
    ],
)
def test_values_that_could_be_misread_are_refused(make, cause):
    with pytest.raises(PuzzleError, match=cause):
        make()
