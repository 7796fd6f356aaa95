"""The working and the tables, against brute force and against their own words."""

import json
import re
from collections import Counter
from itertools import product
from math import comb, lcm

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.constraints import games
from support.locks import locks, sizes
from support.strategies import after, cost_of, every_press_list, is_goal, problems, stop_once_found

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.backends.algebra import ranking, reduction
from flipkit.backends.sat.oracle import Oracle
from flipkit.backends.shared.limits import GaveUp
from flipkit.formats.working_json import as_json
from flipkit.jobs.working_facts import working_of
from flipkit.model.labels import name_of


def working(puzzle, board, **options):
    return json.loads(as_json(working_of(flipkit.solve(puzzle, board, **options)), 1))


def text(puzzle, board, **options):
    return flipkit.explain(flipkit.solve(puzzle, board, **options), working=True)


def prose(puzzle, board, **options):
    return " ".join(text(puzzle, board, **options).split())


def every_solution(puzzle, board):
    """By cost, and then by the tie-break."""

    def rank(presses):
        counts = [Counter(presses)[switch] for switch in puzzle.switches]
        return cost_of(puzzle, presses), counts if puzzle.tie_break == "counts" else [-count for count in counts]

    solutions = (presses for presses in every_press_list(puzzle) if is_goal(puzzle, after(puzzle, board, presses)))
    return [
        {"presses": list(map(name_of, each)), "cost": cost_of(puzzle, each)} for each in sorted(solutions, key=rank)
    ]


@pytest.mark.parametrize("most_listed", [0, ranking.MOST_LISTED], ids=["searched", "listed"])
@given(problem=problems(vectors=2**10))
def test_the_sixteen_cheapest_are_those_of_brute_force(most_listed, problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "MOST_LISTED", most_listed)
        assert working(*problem).get("solutions", []) == every_solution(*problem)[:16]


def test_solutions_too_many_to_list_are_ranked_by_a_search():
    puzzle = Puzzle.from_switches({switch: ["lamp"] for switch in range(40)})
    assert [each["presses"] for each in working(puzzle, 1)["solutions"]] == [[str(switch)] for switch in range(16)]


def test_a_ranking_that_cannot_be_proved_is_left_out(monkeypatch):
    monkeypatch.setattr(ranking, "MOST_SECONDS", 0)
    puzzle = flipkit.load("lights-out", size=9)
    assert [each["cost"] for each in working(puzzle, 1)["solutions"]] == [25]
    assert "256 solutions are too many to rank" in prose(puzzle, 1)


@given(locks(), st.sampled_from(["auto", "sat", "enumerate"]), st.booleans())
def test_every_lock_has_a_working_that_ends_in_its_answer(lock, backend, takes_any_tie):
    puzzle, board = lock
    assume(backend != "sat" or not puzzle.ordered)
    result = flipkit.solve(puzzle.replace(tie_break="any") if takes_any_tie else puzzle, board, backend=backend)
    lines = flipkit.explain(result, working=True).splitlines()
    assert flipkit.explain(result) in lines
    assert [line for line in lines if len(line) > 80 and line != flipkit.explain(result)] == []
    shown = json.loads(as_json(working_of(result), 1))
    solutions = shown.get("solutions", [])
    assert [each["presses"] for each in solutions[:1]] in ([], [shown["presses"]])
    assert len({tuple(each["presses"]) for each in solutions}) == len(solutions)


@given(games())
def test_a_puzzle_with_rules_of_its_own_shows_the_board_after_each_step(game):
    result = flipkit.solve(game.puzzle, game.board)
    shown = flipkit.explain(result, working=True)
    assert flipkit.explain(result) in shown
    if result.presses and working_of(result).obstacle:
        assert "The board after each step" in shown


def test_the_steps_lead_from_the_board_to_the_goal():
    table = re.findall(r"^  (?:start|\d+\. \S+) +([\d ]+)$", text(flipkit.load("sliders"), "6 5 6 0"), re.MULTILINE)
    assert table[0].split() == list("6560") and table[-1].split() == list("3333")


def test_many_steps_are_cut_in_the_middle():
    shown = text(flipkit.load("chinese-rings"), 1)
    assert "(313 more steps left out)" in shown and re.search(r"341\. 1 +(\N{MIDDLE DOT} *){9}\n", shown)


@pytest.mark.parametrize(
    ("puzzle", "rule"),
    [
        (flipkit.load("pilots"), "its row and column hold an odd number of +"),
        (Puzzle.from_grid((2, 6), toggles="row+column", symbols="ab", goal="b"), "column hold an odd number of a"),
        (flipkit.load("lights-out-mini"), "the lights that it flips hold an odd number of \N{BLACK CIRCLE}"),
        (flipkit.load("pilots", toggles="self+adjacent", size=3), None),
        (flipkit.load("pilots", size=5), None),
    ],
)
def test_a_rule_is_told_only_where_it_holds(puzzle, rule):
    (board,) = flipkit.generate(puzzle, seed=1)
    told = re.findall("Press a switch when .*", text(puzzle, board))
    assert [line.endswith(rule) for line in told] == [True] * bool(rule)


@pytest.mark.parametrize(("name", "board"), [("pilots", "-+--/----/----/-+--"), ("lights-out", 1)])
def test_the_classic_puzzles_take_about_two_screens(name, board):
    assert len(text(flipkit.load(name), board).splitlines()) < 95


def test_a_large_puzzle_says_what_is_left_out():
    shown = text(Puzzle.from_grid(60), 1)
    assert len(shown.splitlines()) < 120 and "top left corner" in shown and "more equations left out" in shown


def test_a_certificate_is_added_up():
    shown = prose(flipkit.load("lights-out"), "10000/00000/00000/00000/00000")
    assert "among the marked lights is 1." in shown
    assert "= 2. That is no multiple of 3" in prose(flipkit.load("lights-out-2000"), "10000/00000/00000/00000/00000")


@pytest.mark.parametrize("backend", ["algebra", "sat"])
def test_a_stopped_solve_shows_no_verdict(backend):
    with pytest.MonkeyPatch.context() as patch:
        stop_once_found(patch, GaveUp)
        result = flipkit.solve(flipkit.load("lights-out", size=9), 1, backend=backend)
    shown = " ".join(flipkit.explain(result, working=True).split())
    assert result.status == "feasible" and "time ran out" in shown and "nothing is cheaper" not in shown
    assert "solutions" not in json.loads(as_json(working_of(result), 1))


def test_names_cannot_steer_a_terminal():
    puzzle = Puzzle.from_switches({"\x1b[2J" * 50: ["\x1b]0;"]}, name="\x07", when={"\x1b[2J" * 50: {"\x1b]0;": 1}})
    for each in puzzle, puzzle.replace(when=None):
        assert text(each, 1).replace("\n", "").isprintable()


@given(locks())
def test_the_rounds_are_those_that_ran(lock):
    puzzle, board = lock[0].replace(tie_break="any"), lock[1]  # so that every call of the solver is a round
    assume(not puzzle.ordered and not puzzle.closest)
    replies = []

    def model(oracle, *arguments, real=Oracle.model):
        replies.append((yield from real(oracle, *arguments)))
        return replies[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Oracle, "model", model)
        shown = working(puzzle, board, backend="sat")
    costs = [each["cost"] for each in shown["rounds"]]
    assert [cost is None for cost in costs] == [reply is None for reply in replies]
    assert [each["at_most"] for each in shown["rounds"]] == [None, *(cost - 1 for cost in costs[:-1])]
    assert min((cost for cost in costs if cost is not None), default=None) == shown["cost"]


def test_breaking_a_tie_takes_no_round():
    rounds = working(flipkit.load("lights-out"), 1, backend="sat")["rounds"]
    assert rounds == [{"at_most": None, "cost": 15}, {"at_most": 14, "cost": None}]


def test_enumeration_says_what_it_tried():
    shown = prose(flipkit.load("pilots"), "-+--/----/----/-+--", backend="enumerate")
    assert " ".join(f"{presses} {comb(16, presses):,}" for presses in range(6)) in shown
    wide = Puzzle.from_switches({"a": range(40), "b": range(20)}, states=3)
    assert "9 choices. Enumeration tried every one" in prose(wide, 1, backend="enumerate")


@pytest.mark.parametrize(("rows", "columns", "entries"), [(5, 5, 7), (4, 4, 0), (1, 3, 7), (7, 6, 63), (13, 13, 13)])
def test_the_chase_table_clears_the_board(rows, columns, entries):
    puzzle = Puzzle.from_grid((rows, columns))
    table = working(puzzle, 1)["chase"]
    assert len({entry["bottom"] for entry in table}) == entries
    for entry in table:
        board = [0] * (rows - 1) * columns + list(map(int, entry["bottom"]))
        board = after(puzzle, board, [(1, column) for column, top in enumerate(entry["top"], 1) if top == "1"])
        for (row, column), above in zip(puzzle.lights[columns:], range(len(board)), strict=False):
            board = after(puzzle, board, [(row, column)] * board[above])
        assert not any(board)


@pytest.mark.parametrize(
    "change",
    [{"wrap": True}, {"states": 3}, {"goal": 1}, {"goal": "uniform"}, {"locked": ["2,2"]}, {"toggles": "self"}],
)
def test_only_the_rule_and_goal_of_lights_out_have_a_chase_table(change):
    assert "chase" in working(Puzzle.from_grid(3, stencil=".1./111/.1."), 0)
    assert "chase" not in working(Puzzle.from_grid(3, **change), 0)


def by_tables(tables, board):
    """Every solution mod k."""
    k, gaps = tables["modulus"], np.array(tables["goal"]) - board
    presses = np.zeros(len(tables["switches"]), int)
    for row in tables["rows"]:
        times, remainder = divmod(int(gaps @ row["weights"]) % k, row["divisor"])
        if remainder:
            return []
        presses += times * np.array(row["presses"])
    patterns = np.array([each["presses"] for each in tables["quiet"]], int).reshape(-1, len(presses))
    choices = product(*(range(each["order"]) for each in tables["quiet"]))
    return sorted(tuple((presses + np.array(times, int) @ patterns) % k) for times in choices)


@given(locks(), st.randoms(use_true_random=False))
def test_the_tables_give_every_solution_once(lock, rng):
    puzzle = lock[0].replace(ends=None, lit_only=None, closest=None)
    k = lcm(*sizes(puzzle))
    assume(k <= 256 and k ** len(puzzle.switches) <= 2**16)
    tables = json.loads(flipkit.export(puzzle, to="json"))
    assert tables["modulus"] == k and all(k % row["divisor"] == 0 for row in tables["rows"])
    steps = [[puzzle.graph[s].get(light, {"step": 0})["step"] for light in puzzle.lights] for s in puzzle.switches]
    vectors = np.array(list(product(*(range(1 if s in puzzle.locked else k) for s in puzzle.switches))))
    for board in np.array([lock[1], [rng.randrange(states) for states in sizes(puzzle)]]):
        ends = (board + vectors @ steps) % sizes(puzzle)
        goal = ends[:, :1] if puzzle.goal == "uniform" else np.array(puzzle.goal)
        is_solved = ((ends == goal) | np.equal(goal, None)).all(axis=1)
        assert by_tables(tables, board) == list(map(tuple, vectors[is_solved]))


def test_the_tables_of_long_lines_leave_out_their_hubs(monkeypatch):
    puzzle = Puzzle.from_grid((3, 4), toggles="row+column", states=6, locked=["1,2"])
    plain = json.loads(flipkit.export(puzzle, to="json"))
    monkeypatch.setattr(reduction, "HUBS_FROM", 0)
    with_hubs = json.loads(flipkit.export(puzzle, to="json"))
    for board in map(np.array, flipkit.random_boards(puzzle, 6, seed=1)):
        assert by_tables(with_hubs, board) == by_tables(plain, board)


@pytest.mark.parametrize(
    ("name", "changes", "board", "cause"),
    [
        ("sliders", {}, None, "order of presses"),
        ("berlekamp", {}, None, "closest"),
        ("geared-lock", {}, None, "more than 256"),
        ("lights-out", {"size": 51}, None, "at most 2,500"),
        ("lights-out", {}, 1, "remove the board"),
    ],
)
def test_tables_that_would_mislead_are_refused(name, changes, board, cause):
    with pytest.raises(PuzzleError, match=cause):
        flipkit.export(flipkit.load(name, **changes), board, to="json")


def test_a_puzzle_with_no_switches_has_a_working(load):
    puzzle = load("lights: [a, b]\nswitches: {}\nstates: 3\n")
    assert "Already solved." in flipkit.explain(flipkit.solve(puzzle, "0 0"), working=True)
