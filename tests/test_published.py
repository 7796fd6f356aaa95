"""Answers that others have published, and theorems."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

import flipkit
from flipkit import Puzzle


def test_every_pilots_board():
    """A cell is pressed exactly when its row and column hold an odd number of closed switches."""
    boards = np.array(list(product([0, 1], repeat=16))).reshape(-1, 4, 4)
    pressed = (boards.sum(axis=1, keepdims=True) + boards.sum(axis=2, keepdims=True) - boards) % 2
    results = flipkit.solve_many(flipkit.load("pilots"), boards.reshape(-1, 16).tolist())
    assert [list(result.counts.values()) for result in results] == pressed.reshape(-1, 16).tolist()


def test_sutner_every_graph_can_be_lit():
    graphs = nx.graph_atlas_g()[1:]
    assert len(graphs) == 1252
    assert {flipkit.solve(Puzzle.from_graph(graph), 1).status for graph in graphs} == {"optimal"}


@pytest.mark.parametrize(("side", "presses"), [(5, 15), (9, 25), (19, 141), (30, 376), (39, 561)])
def test_oeis_a075464_fewest_presses_from_all_on(side, presses):
    result = flipkit.solve(Puzzle.from_grid(side), 1)
    assert (result.status, result.cost) == ("optimal", presses)


@pytest.mark.parametrize(("side", "nullity"), [(4, 4), (5, 2), (9, 8), (19, 16), (39, 32), (61, 40), (123, 80)])
def test_oeis_a159257_nullity(side, nullity):
    assert flipkit.analyze(Puzzle.from_grid(side)).quiet == 2**nullity


@pytest.mark.parametrize(
    ("name", "board", "presses"),
    [
        ("pilots", "-+--/----/----/-+--", [(1, 1), (1, 3), (1, 4), (4, 1), (4, 3), (4, 4)]),  # AcWing 116
        ("fliptile", "1001/0110/0110/1001", [(2, 1), (2, 4), (3, 1), (3, 4)]),  # POJ 3279
        ("clocks", "330/222/212", ["4", "5", "8", "9"]),  # IOI 1994
    ],
)
@pytest.mark.parametrize("backend", ["enumerate", "sat", "algebra"])
def test_judges_samples(name, board, presses, backend):
    assert list(flipkit.solve(flipkit.load(name), board, backend=backend).presses) == presses


def test_poj_1753_sample():
    assert flipkit.solve(flipkit.load("flip-game"), "bwwb/bbwb/bwwb/bwww").cost == 4


def test_lights_out_worst_case():
    puzzle = flipkit.load("lights-out")
    analysis = flipkit.analyze(puzzle, distances=True)
    assert (sum(analysis.distances), len(analysis.distances) - 1) == (8_388_608, 15)
    assert analysis.distances[:4] == (1, 25, 300, 2300)
    assert flipkit.solve(puzzle, analysis.hardest).cost == 15


@pytest.mark.parametrize(
    ("name", "solutions"),
    [("pilots", 1), ("lights-out-2000", 27), ("lights-out-cube", 64), ("alien-tiles", 4096), ("arrow-hex", 3888)],
)
def test_solutions_of_a_bundled_puzzle(name, solutions):
    assert flipkit.analyze(flipkit.load(name)).solutions == solutions
