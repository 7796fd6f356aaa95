"""A game's levels in JSON: where they are found, and which of a level's values is its board."""

import json

import pytest

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.formats import json_objects

GRID = Puzzle.from_grid(2)
LEVELS = [{"id": 7, "moves": 1, "cells": [[1, 1], [1, 0]]}, {"id": 8, "name": "Next", "cells": ["01", "10"]}]


def read(text, puzzle=GRID, **options):
    return [(board.title, list(board)) for board in flipkit.parse_boards(puzzle, text, **options)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(LEVELS),
        json.dumps(LEVELS, indent="\t"),
        json.dumps({"tags": ["easy"], "levels": LEVELS}, indent=2),
        "\n\n".join(map(json.dumps, LEVELS)),
        f"// from the game\n```json\n{json.dumps(LEVELS)}\n```",
    ],
)
def test_ways_to_hold_levels(text):
    assert read(text) == [("7", [1, 1, 1, 0]), ("Next", [0, 1, 1, 0])]


@pytest.mark.parametrize(
    "level",
    [
        {"start": "11/10", "par": 1, "presses": ["1,1"]},
        {"start": [1, 1, 1, 0], "board": "00/00"},
        {"start": "2,2", "board": "1110"},
        {"start": "soon", "board": 3, "cells": [[True, True], [1.0, False]]},
        {"start": "1", "cells": [["1.0", "1.0"], ["1.0", "0.0"]]},
        {"board": "11\n10", "hints": [{"row": 1}]},
        {"grid": "11/10", "tags": ["easy", "new"], "made": "2020/01/01", "stars": "***", "goal": 7},
        {"grid": "1110", "size": "2x2", "goal": [0, 0, 0, 0], "presses": ["1,1"], "missed": []},
        {"cells": [1, 1, 1, 0], "goal": {"moves": 3}, "puzzle": "the first", "version": "1.0"},
        {"puzzle": {"start": "11/10"}},
    ],
)
def test_which_value_is_the_board(level):
    assert read(json.dumps(level)) == [(None, [1, 1, 1, 0])]


def test_a_level_without_rows():
    assert read('{"start": "6 5 6 0", "presses": ["a"]}', flipkit.load("sliders")) == [(None, [6, 5, 6, 0])]


def test_the_key_settles_doubt(folder):
    (folder / "l.json").write_text('[{"lit": [1, 1, 1, 0], "hint": [1, 0, 0, 0]}]')
    with pytest.raises(PuzzleError, match=r"'lit' or 'hint'.*--board-key"):
        flipkit.read_boards(GRID, "l.json")
    assert list(map(list, flipkit.read_boards(GRID, "l.json", board_key="hint"))) == [[1, 0, 0, 0]]
    with pytest.raises(PuzzleError, match="no key 'lot'"):
        flipkit.read_boards(GRID, "l.json", board_key="lot")
    with pytest.raises(PuzzleError, match="board text"):
        read("11/10", board_key="lit")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('[\n{"start": "11/10"},\n\n{"id": "b",\n"start": "11/1"}]', 4, "'start' of level 'b', '1' has 1 cell"),
        ('{"start": "11/1q", "hint": [0, 0, 0, 0]}', 1, "'q'"),
        ('{"grid": "11/10", "hint": [1, 0, 0, 0]}', 1, "'grid' or 'hint'"),
        ('{"grid": "II/IO", "hint": "1000"}', 1, "'grid' or 'hint'"),
        ('{"start": "11/1q", "board": "00/00"}', 1, "'q'"),
        ('{"start": "11/10", "goal": "all off"}', 1, "in 'goal'"),
        ('{"start": "11/10", "goal": "0", "Goal": "1"}', 1, "twice"),
        ('{"start": "11/10", "puzzle": {"start": "00/00"}}', 1, "keep one"),
        ('{"start": "11/10", "puzzle": {"togles": "row"}}', 1, "in 'puzzle', unknown key 'togles'"),
        ('{"start": "11", "puzzle": {"graph": {"file": "g.csv"}}}', 1, "cannot name a graph file"),
        ('{"goal": "1", "levels": [{"start": "11/10"}]}', 1, "'goal' stands beside"),
        ('{"start": "11/10"}\n{"start": "11/10", "goal": "1"}', 2, "read_levels"),
        ('{"start": "11/10", "puzzle": {"costs": {"1,1": 2}}}', 1, "read_levels"),
        ('{"start": "11/10/11/10"}', 1, "runs past"),
        ('{"start": [1, null, 1, 0]}', 1, "no state"),
        ('{"board": 1, "presses": ["1,1", "1,0"]}', 1, "no board"),
        ('{"start": "11/10"}\n{"start": "11/10"', 2, "not valid JSON"),
        ('{"start": "11/10", "start": "00/00"}', 1, "twice"),
        ('[{"start": "11/10"}, 3]', 1, "level 2"),
        ('{"easy": [{"start": "11/10"}], "hard": [{"start": "11/10"}]}', 1, "'easy' or 'hard'"),
        ('{"a": ' + "[" * 20 + "]" * 20 + "}", 1, "too deeply"),
        ('{"a": ' + "[" * 10**5, 1, "too deeply"),
        ('{"a": ' + "1" * 10**4 + "}", 1, "too long|no board"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(text, line, cause):
    with pytest.raises(PuzzleError, match=cause) as refusal:
        read(text)
    assert refusal.value.line == line


def test_only_a_single_document_is_limited(monkeypatch):
    monkeypatch.setattr(json_objects, "MOST_BYTES", 200)
    assert len(read("\n".join(map(json.dumps, LEVELS * 9)))) == 18
    with pytest.raises(PuzzleError, match="too large"):
        read(json.dumps(LEVELS * 9))


CAMPAIGN = [
    {"id": "plain", "start": "11000/10000/00000/00000/00000"},
    {"start": "00/00", "goal": [[1, 1], [1, None]], "puzzle": {"grid": 2}},
    {"start": [2, 2, 2, 0], "puzzle": {"grid": "2x2", "states": 3, "goal": None}},
    {"start": "101/010/101", "puzzle": {"grid": 3, "toggles": "self+diagonal"}},
    {"start": "11/1", "puzzle": {"shape": "oo/o.", "locked": ["1,2"], "lit-only": True}},
    {"start": "1 0", "goal": "uniform", "puzzle": {"switches": {"a": ["x"], "b": ["y"]}, "costs": {"a": 2}}},
]
CAMPAIGN_PRESSES = [["1,1"], ["1,1"], ["1,1"], ["2,2"], ["1,1"], ["b"]]


def presses_in(done):
    assert done.exit_code == 0, done.stderr
    return [json.loads(line)["presses"] for line in done.stdout.splitlines()]


@pytest.mark.parametrize("flags", [(), ("--size", "each"), ("--size", "auto")])
def test_each_level_is_solved_by_its_own_rules(run, flags):
    done = run("solve", "lights-out", "l.json", *flags, "--format", "json", files={"l.json": json.dumps(CAMPAIGN)})
    assert presses_in(done) == CAMPAIGN_PRESSES
    assert run("verify", "lights-out", "l.json", *flags, "--presses", "a", files={"a": done.stdout}).exit_code == 0


@pytest.mark.parametrize("command", ["explain", "crosscheck", "draw"])
def test_every_command_reads_such_levels(run, command):
    assert run(command, "lights-out", "l.json", files={"l.json": json.dumps(CAMPAIGN)}).exit_code == 0


def test_an_export_keeps_a_levels_rules(run):
    exported = run("export", "lights-out", "--board", json.dumps(CAMPAIGN[1]), "--to", "yaml").stdout
    assert presses_in(run("solve", "p.yaml", "--format", "json", files={"p.yaml": exported})) == [["1,1"]]


def test_flags_win_over_a_level(run):
    level = json.dumps({"start": "00/00", "goal": "1", "puzzle": {"grid": 3, "toggles": "self"}})
    solve = "solve", "lights-out", "--board", level, "--format", "json", "--size", "2"
    assert presses_in(run(*solve, "--goal", "0")) == [[]]
    assert presses_in(run(*solve, "--toggles", "row")) == [["1,1", "2,1"]]


def test_read_levels_gives_puzzles(folder):
    (folder / "l.json").write_text(json.dumps(CAMPAIGN))
    levels = list(flipkit.read_levels(flipkit.load("lights-out"), "l.json"))
    assert [flipkit.solve(level).cost for level in levels] == [1] * 6
    assert (levels[0].start.title, levels[1].goal, levels[2].states) == ("plain", (1, 1, 1, None), 3)


def test_a_goal_does_not_slip_into_a_grid_of_another_shape(folder):
    (folder / "l.json").write_text('{"start": "00/00/00", "puzzle": {"grid": "3x2"}}')
    with pytest.raises(PuzzleError, match="in 'goal'"):
        flipkit.read_levels(Puzzle.from_grid("2x3", goal="110/000"), "l.json")


def test_with_lit_from_a_goal_lists_positions_too(folder):
    (folder / "l.json").write_text('{"on": [1], "goal": [2, 3]}')
    (level,) = flipkit.read_levels(GRID, "l.json", lit_from=1)
    assert (list(level.start), level.goal) == ([1, 0, 0, 0], (0, 1, 1, 0))
