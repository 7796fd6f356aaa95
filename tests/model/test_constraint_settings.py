"""Quotas, conditions, avoided boards and pieces as people write them, in files, flags and Python."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.model.identity import identity
from flipkit.model.symmetry import symmetries

PAIR = "switches: {a: [a], b: [b]}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PAIR + "quotas: {exactly: 1}", "must be a list"),
        (PAIR + "quotas: [3]", "must be a mapping"),
        (PAIR + "quotas: [{switches: [a]}]", "needs a number"),
        (PAIR + "quotas: [{at-mots: 1}]", "did you mean 'at-most'"),
        (PAIR + "quotas: [{at-most: 1, at_most: 2}]", "twice"),
        (PAIR + "quotas: [{at-most: 65536}]", "0 to 65535"),
        (PAIR + "quotas: [{at-least: 3, at-most: 2}]", "above"),
        (PAIR + "quotas: [{exactly: 3, at-most: 4}]", "beside"),
        (PAIR + "quotas: [{switches: [], exactly: 1}]", "empty"),
        (PAIR + "quotas: [{switches: [c], exactly: 1}]", "unknown switch 'c'"),
        (PAIR + "quotas: [{switches: [a], each: switch, exactly: 1}]", "both"),
        (PAIR + "quotas: [{each: row, exactly: 1}]", "grid or shape"),
        (PAIR + "quotas: [{each: piece, exactly: 1}]", "needs 'pieces'"),
        (PAIR + "reversible: [b]\nquotas: [{at-least: 1}]", "'b', which is reversible"),
        ("hex: 2\nquotas: [{each: row, exactly: 1}]", "grid or shape"),
        ("grid: 2\ntoggles: lines\nquotas: [{each: row, exactly: 1}]", "whose cells are its switches"),
        ("grid: 2\nquotas: [{switches: [1,1], exactly: 1}]", "needs quotes"),
        (PAIR + "when: [a]", "must be a mapping"),
        (PAIR + "when: {a: {}}", "must map lights to states"),
        (PAIR + "when: {a: []}", "must map lights to states"),
        (PAIR + "when: {a: b}", "must map lights to states"),
        (PAIR + "when: {a: {c: 1}}", "unknown light 'c'"),
        (PAIR + "when: {a: {b: 2}}", "no state '2'"),
        (PAIR + "when: {a: {b: []}}", "no state"),
        (PAIR + "when: {a: {b: '?'}}", "no state '?'"),
        (PAIR + "states: [3, 2]\nwhen: {a: {b: 2}}", "no state '2'"),
        (PAIR + "when: {a: {b: 1}}\ntie-break: counts", "order"),
        (PAIR + "avoid: 1 0", "must be a list"),
        (PAIR + "avoid: [1, 0]", "whole board"),
        (PAIR + "avoid: [1,0, 0,1]", "whole board"),
        ("grid: 2\navoid: [01, 10]", "each entry of avoid is a whole board"),
        ("grid: 3\npieces:\n  - |\n    xx\n     xx", "indented unequally"),
        ("grid: 2\navoid:\n  - 10/01\n  - #./.#", "write '- |'"),
        ("grid: 2\npieces: xx", "by name"),
        ("grid: 2\npieces: {}", "no pieces"),
        ("grid: 2\npieces: {bar: xxx}", "'bar' is 1x3"),
        ("grid: 2\npieces: {bar: ..}", "changes nothing"),
        ("grid: 2\npieces: {bar: xo}", "'o'"),
        ("grid: 2\npieces: {bar: xx/x}", "uneven"),
        ("grid: 2\npieces: {bar: [x, x]}", "must be a picture"),
        ("grid: 2\npieces: {a@b: x}", "'@'"),
        ("grid: 2\npieces:\n  bar:\n    xx\n    x.", "folded"),
        ("shape: o./.o\npieces: {bar: xx}", "'bar' fits nowhere"),
        ("grid: 2\npieces: [x]\ntoggles: self", "not both"),
        ("grid: 2\npieces: [x]\nstencil: 1", "not both"),
        ("grid: 2\npieces: [x]\nlit-only: true", "lit-only"),
        ("grid: 2\npieces: {hook: x}\nlocked: [hok]", "did you mean 'hook'"),
        ("hex: 2\npieces: [x]", "no meaning"),
        ("grid: 2000\npieces: [x, x]", "too many places"),
    ],
)
def test_bad_input_is_refused_with_its_line(load, text, words):
    with pytest.raises(PuzzleError) as refusal:
        load(text + "\n")
    assert words in refusal.value.cause
    assert refusal.value.line == {"folded": 3, "indented unequally": 4}.get(words, text.count("\n") + 1)


@pytest.mark.parametrize(
    ("size", "settings"),
    [
        (2, {"quotas": [{"at_most": 1}] * 100_001}),
        (1000, {"quotas": [{"at_most": 1}] * 21}),
        (2, {"avoid": ["10/01"] * 100_001}),
        (1000, {"avoid": [1] * 11}),
        (2, {"pieces": ["x"] * 10_001}),
        (500, {"pieces": ["x"], "when": {"p1": {(1, n): 1 for n in range(1, 6)}}}),
    ],
)
def test_limits(size, settings):
    with pytest.raises(PuzzleError, match="the limit is"):
        Puzzle.from_grid(size, **settings)


def test_pieces_need_an_order():
    with pytest.raises(PuzzleError, match="as a list"):
        Puzzle.from_grid(3, pieces={"xx", "x/x"})


def test_a_condition_takes_what_a_board_takes():
    forms = [{"a": state} for state in (1, 1.0, np.True_, "on", "x", [1])] + [iter([{"a": 1}])]
    puzzles = (Puzzle.from_switches({"a": ["a"], "b": ["b"]}, when={"b": form}) for form in forms)
    assert {flipkit.solve(puzzle, "01").presses for puzzle in puzzles} == {("a", "b", "a")}


@pytest.mark.parametrize("goal", [0, "uniform"])
def test_an_avoided_goal_needs_no_search(goal):
    puzzle = Puzzle.from_grid(9, goal=goal, avoid=[0, 1])
    assert "the goal is an avoided board" in flipkit.explain(flipkit.solve(puzzle, [1, 1, *[0] * 7, 1, *[0] * 71]))


def test_places_keep_off_holes_and_wrap_round():
    assert Puzzle.from_shape(".oo/ooo", pieces={"ell": ".x/xx"}).switches == ("ell@1,1", "ell@1,2")
    ring = Puzzle.from_grid("2x3", pieces=["x2/.x"], wrap="horizontal", states=3)
    assert ring.switches == ("p1@1,1", "p1@1,2", "p1@1,3")
    assert {light: edge["step"] for light, edge in ring.graph["p1@1,3"].items()} == {(1, 3): 1, (1, 1): 2, (2, 1): 1}


def test_a_place_overrides_its_piece_and_a_piece_outlasts_a_new_size():
    when = {"p1@1,1": {(1, 1): 1}, "p1": {(1, 1): 0}}
    dots = Puzzle.from_grid("1x2", pieces=["x"], costs={"p1@1,2": 1, "p1": 5}, when=when).replace(size="1x3")
    assert list(dots.costs.values()) == [5, 1, 5]
    assert flipkit.solve(dots, "111").presses == ("p1@1,1", "p1@1,2", "p1@1,3")


def test_states_outlast_new_symbols_and_are_exported_as_symbols(load):
    puzzle = load(PAIR + "states: 3\nsymbols: [2, 1, 0]\nwhen: {b: {a: [2, 1]}}\navoid: [0 0, 1 ?]\n")
    assert identity(puzzle.replace(symbols="xyz").problem) == identity(puzzle.problem)
    text = flipkit.export(puzzle.replace(symbols="xyz"), to="yaml")
    assert "a: [x, y]" in text and "z z" in text
    assert identity(load(text).problem) == identity(puzzle.problem)


def test_an_avoided_board_cannot_slip_into_another_shape():
    with pytest.raises(PuzzleError):
        Puzzle.from_grid("2x3", avoid=["110/000"]).replace(size="3x2")


def test_every_constraint_changes_the_identity():
    changes = [{}, {"avoid": [0]}, {"avoid": [1]}, {"when": {(1, 1): {(1, 2): 0}}}]
    changes += [{"quotas": [quota]} for quota in ({"at_least": 0}, {"at_most": 0}, {"each": "row", "at_most": 0})]
    assert len({repr(identity(Puzzle.from_grid(2, **change).problem)) for change in changes}) == len(changes)


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({"quotas": [{"exactly": 3}, {"each": "switch", "at_most": 1}]}, 8),
        ({"quotas": [{"each": "row", "at_most": 1}]}, 4),
        ({"quotas": [{"switches": [(1, 1)], "at_most": 0}]}, 2),
        ({"avoid": ["1??/???/???", "??1/???/???"]}, 2),
        ({"when": {(1, 1): {(1, 2): 1}}}, 1),
        ({"pieces": ["xx", "x/x"], "quotas": [{"each": "piece", "exactly": 1}]}, 8),
        ({"pieces": ["xx", "x/x"], "quotas": [{"switches": ["p1"], "exactly": 1}]}, 4),
        ({"pieces": ["xx/x."]}, 2),
    ],
)
def test_symmetries_keep_the_constraints(settings, count):
    assert len(symmetries(Puzzle.from_grid(3, **settings).problem)) == count


def test_flags_are_repeated_and_replace_the_files_keys(run):
    def presses(*args):
        return json.loads(run("solve", *args, "--format", "json").stdout)["presses"]

    assert presses("pilots", "--size", "auto", "--board=++-/--+", "--piece", "xx", "--piece", "x") == [
        "p1@1,1",
        "p2@2,3",
    ]
    assert presses("pancakes", "--board=-+++++++", "--toggles", "self") == ["1,1"]
    pair = "lights-out", "--size", "1x2", "--toggles", "self", "--board", "11"
    assert presses(*pair, "--avoid", "01") == ["1,2", "1,1"]
    assert presses(*pair, "--quota", "exactly: 4", "--quota", '{switches: ["1,1"], at-most: 1}') == [
        "1,1",
        *["1,2"] * 3,
    ]
    assert "--quota" in run("solve", *pair, "--quota", "each: row").stderr
    assert "--piece" in run("solve", "pilots", "--board", "1", "--piece", "xxxxx").stderr


@pytest.mark.parametrize(
    ("settings", "board", "presses", "reason"),
    [
        (
            {"quotas": [{"at_most": 1}]},
            "11",
            "ab",
            "press 2, of b, as it would break the quota of at most 1 press in all",
        ),
        ({"quotas": [{"switches": ["b"], "at_least": 3}]}, "11", "ab", "at least 3 presses of b is 2 presses short"),
        ({"when": {"b": {"a": 1}}}, "11", "ab", "press 2, of b, as its condition under 'when' needs 'a' to be 1"),
        ({"avoid": ["0 ?"]}, "11", "ba", "press 2, of a, as it would bring up the avoided board '0 ?'"),
        ({"avoid": ["0 0"]}, "00", "", "the start is the avoided board '0 0'"),
    ],
)
def test_verify_names_the_broken_rule(settings, board, presses, reason):
    verdict = flipkit.verify(Puzzle.from_switches({"a": ["a"], "b": ["b"]}, **settings), board, list(presses))
    assert verdict.status == "wrong" and reason in verdict.reason


def test_a_picture_shows_each_piece_where_it_is_put_down():
    picture = ElementTree.fromstring(flipkit.draw(flipkit.solve(flipkit.load("pancakes"), "+---++++")))
    cells = [cell.get("fill") == "#16202e" for cell in picture.iter() if cell.get("width") == "13.4"]
    assert cells == [False, True, True, True, False, False, False, False]
    assert "flipper@1,2" in "".join(picture.itertext())


@pytest.mark.parametrize(
    ("quotas", "par"),
    [([{"at_most": 3}], 4), ([{"at_least": 9}], 4), ([{"at_least": 40}, {"each": "switch", "at_most": 1}], None)],
)
def test_a_level_that_quotas_plainly_rule_out_is_not_searched_for(quotas, par):
    with pytest.raises(flipkit.Unattainable):
        list(flipkit.generate(Puzzle.from_grid(6, quotas=quotas, goal="?" * 18 + "0" * 18), par=par, time_limit=30))
