"""analyze, generate, verify, draw and export, each against an independent count or reader."""

import io
import pickle
from collections import Counter
from functools import partial
from itertools import product
from math import prod
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Cadical153
from support.strategies import after, every_press_list, problems, puzzles, stop_once_found

import flipkit
from flipkit import Puzzle, PuzzleError, Unattainable
from flipkit.backends.shared.limits import GaveUp
from flipkit.jobs.levels import by_sums

LIGHTS_OUT = flipkit.load("lights-out")
SMALL = puzzles(vectors=40, states=range(2, 7)).filter(lambda puzzle: puzzle.states ** len(puzzle.lights) <= 250)


def every_result(puzzle):
    return list(flipkit.solve_many(puzzle, product(range(puzzle.states), repeat=len(puzzle.lights))))


@given(SMALL)
def test_analyze_matches_solving_every_board(puzzle):
    analysis, results = flipkit.analyze(puzzle, distances=True), every_result(puzzle)
    costs = Counter(result.cost for result in results if result.status == "optimal")
    assert analysis.distances == tuple(costs[cost] for cost in range(max(costs) + 1))
    assert analysis.one_in * costs.total() == len(results)
    assert flipkit.solve(puzzle, analysis.hardest).cost == max(costs)
    zero = (0,) * len(puzzle.lights)
    quiet = {presses for presses in every_press_list(puzzle) if after(puzzle, zero, presses) == zero}
    assert analysis.quiet == len(quiet) == prod(analysis.invariant_factors)
    assert all(tuple(Counter(pattern).elements()) in quiet for pattern in analysis.patterns)


def test_invariant_factors_of_mixed_orders():
    assert flipkit.analyze(flipkit.load("arrow-hex")).invariant_factors == (3, 6, 6, 6, 6)


def test_a_table_that_cannot_be_computed_is_refused_with_its_size():
    with pytest.raises(PuzzleError, match=r"count about \S+ x 10\^\d+ boards.*--worst"):
        flipkit.analyze(Puzzle.from_grid(19), distances=True)


@given(SMALL, st.sampled_from([None, 1, (2, 3), (1, 2000)]), st.booleans())
def test_generate_finds_exactly_the_boards_that_fit(puzzle, par, unique):
    least, most = (1, 10**9) if par is None else par if isinstance(par, tuple) else (par, par)
    fitting = {result.board for result in every_result(puzzle) if least <= (result.cost or 0) <= most}
    fitting = {board for board in fitting if not unique or len(list(flipkit.solve_all(puzzle, board))) == 1}
    found = []
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Unattainable):
        patch.setattr(by_sums, "PATIENCE", 0)
        found.extend(flipkit.generate(puzzle, 1000, seed=0, par=par, unique=unique))
    assert len(found) == len(fitting) and set(found) == fitting


@pytest.mark.parametrize(("par", "listed"), [(None, 0), ((1, 2), 0), ((1, 2), 2**17), ((2, 9), 0)])
def test_generate_is_uniform(par, listed, monkeypatch):
    """Boards here have one, two or three cheapest solutions, so drawing presses without care would be far from it."""
    monkeypatch.setattr(by_sums, "MOST_LISTED", listed)
    effects = {"a": [0], "b": [0], "c": [0], "d": [1], "e": [1, 2], "f": [2], "g": [3], "h": [4], "i": [5]}
    puzzle = Puzzle.from_switches(effects, costs={"i": 2})
    least, most = par or (1, 9)
    fitting = [result.board for result in every_result(puzzle) if least <= result.cost <= most]
    seen = Counter(board for seed in range(8 * len(fitting)) for board in flipkit.generate(puzzle, seed=seed, par=par))
    chi_squared, freedom = sum((seen[board] - 8) ** 2 / 8 for board in fitting), len(fitting) - 1
    assert set(seen) <= set(fitting) and chi_squared < freedom + 3 * (2 * freedom) ** 0.5


@pytest.mark.parametrize(("size", "par"), [(5, 15), (10, 10), (10, 97), (19, 30)])
def test_generate_reaches_the_rare_ends(size, par):
    puzzle = Puzzle.from_grid(size)
    levels = list(flipkit.generate(puzzle, 3, seed=7, par=par))
    assert [result.cost for result in flipkit.solve_many(puzzle, levels)] == [par] * 3
    assert (
        levels
        == list(flipkit.generate(puzzle, 3, seed=7, par=par))
        != list(flipkit.generate(puzzle, 3, seed=8, par=par))
    )


def test_a_time_out_never_passes_for_a_unique_solution(monkeypatch):
    stop_once_found(monkeypatch, GaveUp)
    with pytest.raises(TimeoutError):
        list(flipkit.generate(Puzzle.from_grid("1x2"), unique=True))


def test_generate_unsolvable():
    levels = flipkit.generate(LIGHTS_OUT, 20, seed=0, unsolvable=True)
    assert {result.status for result in flipkit.solve_many(LIGHTS_OUT, levels)} == {"unsolvable"}
    with pytest.raises(Unattainable):
        list(flipkit.generate(flipkit.load("pilots"), unsolvable=True))


def test_an_unattainable_par_names_the_worst_case():
    with pytest.raises(Unattainable, match="worst case is 15"):
        list(flipkit.generate(LIGHTS_OUT, par=16))
    with pytest.raises(TimeoutError):
        list(flipkit.generate(Puzzle.from_grid(9), par=39, time_limit=0.2))


@pytest.mark.parametrize(
    ("presses", "status", "excess"),
    [
        ([(3, 4), (2, 1), (2, 4), (3, 1)], "cheapest", 0),
        ("4\n2 1\n2,4\n3 1\n3 4\n", "cheapest", 0),
        ("0 0 0 0\n1 0 0 1\n1 0 0 1\n0 0 0 0\n", "cheapest", 0),
        ('{"presses": ["1,2", "1,3", "4,2", "4,3"]}', "tie", 0),
        ({(2, 1): 3, (2, 4): 1, (3, 1): 1, (3, 4): 1}, "costly", 2),
        ([(1, 1)], "wrong", None),
        ("IMPOSSIBLE", "wrong", None),
        ("unknown", "wrong", None),
    ],
)
def test_verdicts(presses, status, excess):
    verdict = flipkit.verify(flipkit.load("fliptile"), "1001/0110/0110/1001", presses, exact=True)
    assert (verdict.status, verdict.excess) == (status, excess)


def test_verify_shows_what_is_left_and_knows_locks_and_impossibility():
    line = Puzzle.from_grid("1x2", locked=[(1, 2)])
    assert str(flipkit.verify(line, "10", [(1, 1)]).leaves) == "01"
    assert "locked" in flipkit.verify(line, "11", [(1, 2)]).reason
    assert flipkit.verify(line, "10", None).status == "cheapest"


@given(problems(vectors=2000))
def test_rc2_finds_the_same_cost_in_the_wcnf(problem):
    with RC2(WCNF(from_string=flipkit.export(*problem, to="wcnf"))) as solver:
        assert (None if solver.compute() is None else solver.cost) == flipkit.solve(*problem).cost


def test_the_models_of_the_cnf_are_the_solutions():
    text = flipkit.export(flipkit.load("lights-out-2000", size=3, locked=[(1, 1)]), 0, to="cnf")
    assert "c switch 1,2 = 1 2\n" in text
    with Cadical153(bootstrap_with=CNF(from_string=flipkit.export(LIGHTS_OUT, 1, to="cnf"))) as solver:
        assert [sum(literal > 0 for literal in model[:25]) for model in solver.enum_models()] == [15] * 4


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("graphml")


@given(problem=problems())
def test_graphml_loads_again_as_the_same_puzzle(shared_folder, problem):
    (shared_folder / "p.graphml").write_text(exported := flipkit.export(*problem, to="graphml"))
    (shared_folder / "p.yaml").write_text("graph: {file: p.graphml}")
    assert nx.read_graphml(io.StringIO(exported)).number_of_edges() == problem[0].graph.number_of_edges()
    expected = flipkit.solve(*problem)
    for name in "p.graphml", "p.yaml":
        again = flipkit.solve(flipkit.load(shared_folder / name))
        assert (again.status, again.cost, str(again.board)) == (expected.status, expected.cost, str(expected.board))
        assert list((again.counts or {}).values()) == list((expected.counts or {}).values())
        assert flipkit.export(again.puzzle, to="graphml") == exported


@pytest.mark.parametrize("name", sorted(set(flipkit.bundled()) - {"pancakes", "shapeshifter"}))
def test_a_picture_rings_each_pressed_switch(name):
    puzzle = flipkit.load(name)
    result = flipkit.solve(puzzle, *flipkit.generate(puzzle, seed=1, par=5))
    rings = [ring for ring in ElementTree.fromstring(result._repr_svg_()).iter() if ring.get("r") == "15.5"]
    assert len(rings) == len({getattr(press, "label", press) for press in result.presses})
    assert puzzle.name in "".join(ElementTree.fromstring(puzzle._repr_svg_()).itertext())


def test_names_stay_text_in_svg_and_graphml():
    name = '<script>&"\x1b'
    puzzle = Puzzle.from_switches({name: [name, "]]>"]}, name=name, symbols=["<a>", "&"])
    for text in flipkit.draw(flipkit.solve(puzzle, 1)), flipkit.export(puzzle, to="graphml"):
        assert not any("script" in element.tag for element in ElementTree.fromstring(text).iter())
        assert "&lt;script&gt;" in text


@pytest.mark.parametrize(
    ("puzzle", "board", "sentence"),
    [
        (Puzzle.from_grid("1x2"), "10", "changes an even number of the marked lights, but an odd number must change"),
        (Puzzle.from_grid("1x2", toggles="self", locked=[(1, 1)]), "10", "no unlocked press changes the marked light"),
        (Puzzle.from_grid(1, stencil="3", states=6), "1", "states by a multiple of 3, but it must change by 2 more"),
        (Puzzle.from_grid("1x2", states=3), "10", "weighted sum of the marked lights' states by a multiple of 3"),
    ],
)
def test_an_impossible_board_is_explained(puzzle, board, sentence):
    assert sentence in flipkit.explain(flipkit.solve(puzzle, board))


@given(problems(vectors=2000))
def test_a_greatest_cost_makes_the_cnf_check_a_minimum(problem):
    least = flipkit.solve(*problem).cost
    for most in {max((least or 0) - 1, 0), least or 0, 10**9}:
        with Cadical153(bootstrap_with=CNF(from_string=flipkit.export(*problem, to="cnf", max_cost=most))) as solver:
            assert solver.solve() == (least is not None and least <= most)


def test_every_result_can_be_pickled_and_shown():
    wide = Puzzle.from_switches({switch: [] for switch in range(2000)}, lights=[0], states=256)
    for value in *flipkit.crosscheck(LIGHTS_OUT, [1]), flipkit.verify(LIGHTS_OUT, 1, []), flipkit.analyze(wide):
        assert repr(pickle.loads(pickle.dumps(value))) == repr(value)


@pytest.mark.parametrize("job", [flipkit.explain, flipkit.draw, flipkit.analyze, flipkit.generate, flipkit.solve_all])
def test_a_wrong_argument_is_a_puzzle_error(job):
    with pytest.raises(PuzzleError):
        job("pilots")


@pytest.mark.parametrize(
    "job",
    [
        *(partial(job, board=1) for job in (flipkit.solve, flipkit.solve_all)),
        *(partial(job, boards=[1]) for job in (flipkit.solve_many, flipkit.crosscheck)),
        *(partial(job, path="boards.txt") for job in (flipkit.read_boards, flipkit.read_levels)),
        partial(flipkit.parse_boards, text="1"),
        partial(flipkit.verify, board=1, presses=[]),
        partial(flipkit.random_boards, count=1),
        partial(flipkit.export, to="yaml"),
        *(flipkit.analyze, flipkit.generate, flipkit.explain, flipkit.draw),
    ],
)
def test_a_name_in_place_of_a_puzzle_or_result_is_refused(job):
    with pytest.raises(flipkit.PuzzleError, match=r"(?i)puzzle|result"):
        job("lights-out")
