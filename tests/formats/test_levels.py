"""A game's levels in JSON: where they are found, and which of a level's values is its board."""

import json

import pytest

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.formats import levels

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
    monkeypatch.setattr(levels, "MOST_BYTES", 200)
    assert len(read("\n".join(map(json.dumps, LEVELS * 9)))) == 18
    with pytest.raises(PuzzleError, match="too large"):
        read(json.dumps(LEVELS * 9))
