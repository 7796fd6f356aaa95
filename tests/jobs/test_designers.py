"""Tables by profiles, worst cases, levels without look-alikes, and puzzles kept as YAML."""

import json
import math
from collections import Counter
from contextlib import nullcontext
from itertools import islice
from unittest.mock import patch
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support.locks import every_board, locks
from support.routes import TICK, ticking_clock
from support.strategies import problems

import flipkit
from flipkit import Puzzle, PuzzleError, Unattainable
from flipkit.backends.algebra.census import by_effects, by_profiles, distances, hard_profiles
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.backends.shared.work import Stats
from flipkit.jobs.analyze import analyze_within
from flipkit.jobs.levels import by_sums
from flipkit.jobs.levels.spread import spread
from flipkit.jobs.sampling import Sampler

FEWER = settings(max_examples=settings().max_examples // 2)
SUMS = (locks(boards=100) | problems(vectors=2000)).map(lambda problem: problem[0].replace(closest=None))
SUMS = SUMS.filter(lambda puzzle: puzzle.problem.linear)


def cost_of(puzzle, board):
    return flipkit.solve(puzzle, board).cost


@FEWER
@given(SUMS)
def test_profiles_and_the_program_match_the_table_of_effects(puzzle):
    try:
        expected = flipkit.analyze(puzzle, distances=True)
        with (
            patch.object(distances, "SMALL_WORK", 0),
            patch.object(by_effects, "work", lambda _: math.inf),
            patch.object(by_profiles, "SECOND_HALF", 20),
        ):
            found = flipkit.analyze(puzzle, distances=True), flipkit.analyze(puzzle, worst=True)
    except TooLarge:
        reject()
    assert found[0].distances == expected.distances and found[1].distances is None
    assert {(each.worst, each.worst_bound, cost_of(puzzle, each.hardest)) for each in found} == {(expected.worst,) * 3}


def test_oeis_a079875_lights_out_2000():
    found = flipkit.analyze(flipkit.load("lights-out-2000"), distances=True)
    assert cost_of(found.puzzle, found.hardest) == 24
    table = found.distances
    assert (table[:3], table[-1], len(table), sum(table)) == ((1, 25, 325), 2147985, 25, 3**22)


def test_a_ring_by_the_binomials():
    ring = Puzzle.from_switches({j: [j, (j + 1) % 30] for j in range(30)})
    expected = (*(math.comb(30, cost) for cost in range(15)), math.comb(30, 15) // 2)
    assert flipkit.analyze(ring, distances=True).distances == expected


@pytest.mark.parametrize(("name", "size", "hardest"), [("lights-out", 5, 15), ("lights-out-2000", 5, 24)])
def test_published_worst_cases(name, size, hardest):
    puzzle = flipkit.load(name, size=size)
    found = flipkit.analyze(puzzle, worst=True)
    assert found.worst == found.worst_bound == cost_of(puzzle, found.hardest) == hardest


def analyzed_for(ticks, distances, worst):
    limits = Limits(clock=ticking_clock()).from_now(ticks * TICK)
    return analyze_within(flipkit.load("lights-out"), distances, worst, limits, Stats())


def test_a_worst_case_that_is_not_proved_is_a_true_range(run):
    with patch.object(hard_profiles, "MOST_TERMS", 0), patch.object(by_effects, "MOST_ENTRIES", 0):
        done = run("analyze", "lights-out", "--worst", "--format", "json")
        for ticks in range(30, 60, 6):
            found = analyzed_for(ticks, distances=False, worst=True)
            assert found.worst <= cost_of(found.puzzle, found.hardest) <= 15 <= found.worst_bound
    found = json.loads(done.stdout)
    assert done.exit_code == 4 and 0 < found["worst"] < 15 <= found["worst_bound"]
    with pytest.raises(TimeoutError):
        analyzed_for(0, distances=True, worst=False)


def test_generate_knows_the_worst_case(monkeypatch):
    puzzle = flipkit.load("lights-out-2000")
    with pytest.raises(Unattainable, match="the worst case is 24"):
        list(flipkit.generate(puzzle, par=25))
    monkeypatch.setattr(by_sums, "FRUITLESS", 0)
    for par in 23, 24:
        assert {cost_of(puzzle, level) for level in flipkit.generate(puzzle, 3, seed=1, par=par)} == {par}


@pytest.mark.parametrize(
    ("settings", "par", "levels"), [({}, 2, 8), ({"costs": {(1, 1): 9}}, 1, 5), ({"lit_only": True}, 1, 3)]
)
def test_levels_up_to_symmetry(settings, par, levels):
    found = []
    with pytest.raises(Unattainable, match=f"beyond the {levels} found"):
        found.extend(flipkit.generate(Puzzle.from_grid(3, **settings), 99, seed=1, par=par, up_to_symmetry=True))
    assert len(found) == levels


def pars_of(puzzle, levels):
    return [result.cost for result in flipkit.solve_many(puzzle, levels)]


@given(locks(boards=60), st.integers(1, 30), st.booleans())
def test_spread_levels_are_as_even_as_the_pars_allow(lock, count, unique):
    puzzle = lock[0].replace(closest=None)
    cheapest = (list(islice(flipkit.solve_all(puzzle, board), 2)) for board in every_board(puzzle))
    supply = Counter(first.cost for first, *others in filter(None, cheapest) if first.cost and not (unique and others))
    levels = []
    with pytest.raises(Unattainable) if supply.total() < count else nullcontext():
        for level in flipkit.generate(puzzle, count, seed=1, unique=unique, spread=True):
            levels.append(level)
    pars = pars_of(puzzle, levels)
    assert len(set(levels)) == len(levels) == min(count, supply.total()) and pars == sorted(pars)
    most = max(Counter(pars).values(), default=0)
    assert [par for par in supply if pars.count(par) < min(supply[par], most - 1)] == []


@pytest.mark.parametrize(
    ("name", "changes", "par", "pars"),
    [
        ("lights-out", {}, None, [1, 8, 15]),
        ("lights-out", {}, (13, 99), [13, 13, 14, 14, 15, 15]),
        ("lights-out", {"size": 19}, (1, 21), [1, 11, 21]),  # too many boards to count by par
        ("lights-out-lit", {"size": 6}, (1, 3), [1, 1, 2, 2, 3, 3]),  # too many to list
    ],
)
def test_spread_levels_run_from_the_first_par_to_the_last(name, changes, par, pars):
    puzzle = flipkit.load(name, **changes)
    assert pars_of(puzzle, flipkit.generate(puzzle, len(pars), seed=1, par=par, spread=True)) == pars


def test_spread_levels_skip_the_gaps_that_costs_leave(monkeypatch):
    monkeypatch.setattr(by_sums, "QUICK_COUNT", 0)
    five = flipkit.load("lights-out")
    puzzle = five.replace(costs=dict.fromkeys(five.switches, 10))
    assert pars_of(puzzle, flipkit.generate(puzzle, 4, seed=1, par=(5, 45), spread=True)) == [10, 20, 30, 40]


def test_the_levels_that_were_spread_before_time_ran_out_are_kept():
    def stopping():
        yield "hard"
        raise GaveUp

    levels = spread({9: stopping(), 1: iter(["easy", "light"])}, 10)
    assert list(islice(levels, 3)) == ["easy", "light", "hard"]
    with pytest.raises(GaveUp):
        next(levels)


def test_lights_without_places_have_no_symmetry_to_ask_for():
    with pytest.raises(PuzzleError, match="no turn or reflection"):
        flipkit.generate(flipkit.load("orbix"), up_to_symmetry=True)


@pytest.mark.parametrize("name", ["arrow-hex", "sliders", "berlekamp"])
def test_levels_as_json_read_back_with_their_answers(run, name):
    text = run("generate", name, "--par", "3..6", "--count", "3", "--seed", "2", "--format", "json").stdout
    solved = map(json.loads, run("solve", name, "--format", "json", stdin=text).stdout.splitlines())
    levels = list(map(json.loads, text.splitlines()))
    assert [(each["cost"], each["presses"]) for each in solved] == [(each["par"], each["presses"]) for each in levels]
    assert len(levels) == 3


def test_a_level_sheet_has_titles_and_no_answers(run):
    sheet = ElementTree.fromstring(run("draw", "pilots", "--no-presses", stdin="Gate\n" + "-+--\n" * 8).stdout)
    assert {"Gate", "Level 2"} <= set(sheet.itertext()) and not any("circle" in each.tag for each in sheet.iter())


@given(problem=locks() | problems())
def test_yaml_loads_again_as_the_same_puzzle(tmp_path_factory, problem):
    path = tmp_path_factory.getbasetemp() / "kept.yaml"
    path.write_text(text := flipkit.export(*problem, to="yaml"), "utf-8")
    result, again = flipkit.solve(*problem), flipkit.solve(flipkit.load(path))
    assert (again.cost, str(again.board), again.counts and list(again.counts.values())) == (
        (result.cost, str(result.board), result.counts and list(result.counts.values()))
    )
    assert flipkit.export(again.puzzle, to="yaml") == text


def test_yaml_keeps_flags_in_a_few_lines(run):
    done = run("export", "lights-out-mini", "--size", "7", "--states", "3", "--reversible", "--to", "yaml")
    assert done.stdout.split("\n")[2:] == [
        "grid: 7",
        "toggles: self+adjacent",
        "wrap: true",
        "states: 3",
        "reversible: true",
        "",
    ]
    assert "generator: icosahedral_graph" in run("export", "orbix", "--to", "yaml").stdout
    assert "edges" in run("export", "orbix", "--graph", "gnp_random_graph:5,0.9,seed=1", "--to", "yaml").stdout


def test_yaml_takes_odd_names_steps_and_exported_layouts(folder):
    (folder / "hex.graphml").write_text(flipkit.export(flipkit.load("arrow-hex", size=2), "12/345/61", to="graphml"))
    odd = Puzzle.from_switches(
        {"on": ["01", "a b"], "#": {"01": -2}, "x,y": []}, name="no: # 1", states=5, symbols="#.-:'"
    )
    for puzzle in odd, flipkit.load("hex.graphml"), Puzzle.from_graph(nx.DiGraph([(0, 1, {"step": 2})]), states=3):
        (folder / "p.yaml").write_text(flipkit.export(puzzle, to="yaml"))
        again = flipkit.load("p.yaml")
        assert (again.name, again.start, len(again.graph.edges)) == (puzzle.name, puzzle.start, len(puzzle.graph.edges))


def test_a_random_walk_ends_even_if_it_can_never_meet_a_quota():
    quotas = [{"switches": ["a"], "exactly": 2}]
    puzzle = flipkit.Puzzle.from_switches({"a": ["x"], "b": ["y"]}, ends="stop", reversible=["b"], quotas=quotas)
    assert not len(Sampler(puzzle.problem, seed=1).walked(0, 0, Limits()))
