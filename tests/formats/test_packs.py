"""Packs that state their boards' sizes, in JSON or as a judge does, and other spellings of a board."""

import json

import pytest
from support.reading import read

import flipkit
from flipkit import Puzzle, PuzzleError

PLUS, WIDE = [0, 1, 0, 1, 1, 1, 0, 1, 0], [1, 1, 0, 1, 0, 0]
PLUS_TEXT, WIDE_TEXT = "010/111/010", "110/100"
TWO = "2 3\n110\n100\n3 3\n010\n111\n010\n"


@pytest.mark.parametrize("size", ["each", "auto", "2x3"])
@pytest.mark.parametrize(
    "level",
    [
        {"Size": "2x3", "Board": WIDE},
        {"size": [2, 3.0], "cells": WIDE},
        {"ROWS": 2, "Cols": "3", "board": WIDE},
        {"width": 3, "height": 2, "start": "110100"},
        {"rows": 2, "columns": 3, "size": "large", "board": list(map(str, WIDE))},
        {"size": 9, "board": [WIDE[:3], WIDE[3:]]},
        {"columns": 7, "rows": ["110", "100"]},
        {"Board": WIDE_TEXT, "Solution": [1, 0, 0, 0, 0, 0]},
        {"Start": "2,2", "cells": [WIDE[:3], WIDE[3:]]},
    ],
    ids=json.dumps,
)
def test_a_size_beside_a_flat_board(level, size, caplog):
    assert read({"Start": "intro", "Levels": [level]}, size) == [WIDE_TEXT]
    assert not caplog.records


@pytest.mark.parametrize(
    ("levels", "size", "cause"),
    [
        ([{"size": 4, "board": PLUS}], "each", "9 cells, but its size, 4x4, has 16"),
        ([{"size": 10**9, "board": PLUS}], "each", "9 cells"),
        ([{"rows": 2, "columns": 3, "board": WIDE}], "3x2", "2x3 is not the puzzle's, 3x2"),
        ([{"size": 3, "board": PLUS}, {"size": "1x9", "board": PLUS}], "auto", "1x9 is not the puzzle's, 3x3"),
        ([{"size": "2x3", "width": 2, "height": 3, "board": WIDE}], "each", "both 2x3 and 3x2"),
        ([{"size": [1, 1]}], "each", "no board"),
    ],
)
def test_a_size_that_does_not_fit(levels, size, cause):
    with pytest.raises(PuzzleError, match=cause):
        read(levels, size)


def test_a_size_says_nothing_where_there_is_no_grid():
    (board,) = flipkit.parse_boards(flipkit.load("sliders"), '{"size": 4, "board": [6, 5, 6, 0]}')
    assert list(board) == [6, 5, 6, 0]


def test_a_square_list_is_a_row_and_is_pointed_out_once(caplog):
    assert read([{"board": [1, 1, 0]}, {"board": [[1, 1, 0, 0]]}, {"size": "1x4", "board": [1, 1, 0, 0]}])
    assert read([{"board": [1, 1, 0, 0]}], "2") == ["11/00"] and not caplog.records
    assert read([{"board": [1, 1, 0, 0]}] * 2) == ["1100"] * 2
    assert ["if it is 2x2" in message for message in caplog.messages] == [True]


def test_levels_under_a_key_on_the_first_line():
    assert read('{"levels": [\n{"board": "11/10"},\n{"board": "1"}\n]}') == ["11/10", "1"]


@pytest.mark.parametrize("first", [0, 1])
def test_positions_of_lit_lights(first):
    lit = [at + first for at, state in enumerate(PLUS) if state]
    assert read([{"size": [3, 3], "on": lit}, {"size": 1, "on": []}], lit_from=str(first)) == [PLUS_TEXT, "0"]
    (board,) = flipkit.parse_boards(Puzzle.from_grid(3), json.dumps({"Name": "Plus", "on": lit}), lit_from=first)
    assert (board.title, list(board)) == ("Plus", PLUS)


@pytest.mark.parametrize(
    ("given", "first", "cause"),
    [
        ({"size": 2, "on": [0]}, "1", "run from 1 to 4"),
        ({"size": 2, "on": [4]}, "0", "run from 0 to 3"),
        ({"size": 2, "on": [[1, 1]]}, "1", "no position"),
        ({"size": 2, "on": [True]}, "1", "no position"),
        ({"size": 2, "on": [1, 0, 0, 1]}, "0", "twice"),
        ({"on": [1]}, "0", "how large"),
        ({"size": 2, "board": "11/10"}, "0", "this is text"),
        ("1", "0", "board text"),
        ({"size": 2, "on": [2]}, "2", "--lit-from: .* from 0 to 1"),
    ],
)
def test_bad_positions(given, first, cause):
    with pytest.raises(PuzzleError, match=cause):
        read(given, lit_from=first)


@pytest.mark.parametrize(
    "text",
    [
        TWO,
        "2\n" + TWO,
        TWO + "0 0\n",
        "2\n\n2 3\n1 1 0\n1 0 0\n\n3 3\n0 1 0\n1 1 1\n0 1 0\n\n0 0\n",
        "Case one\n2 3\non on off\non off off\n3x3\nCase two\n010111010\nEND",
    ],
)
def test_a_size_line_before_every_board(text):
    assert read(text) == [WIDE_TEXT, PLUS_TEXT]


@pytest.mark.parametrize(
    ("text", "size", "states", "boards"),
    [
        ("2 3\n1 1 0\n1 0 0\n\n0 0\n", "each", None, [WIDE_TEXT]),
        ("1 1\n1 0\n\n0 0\n", "each", None, ["11/10", "00"]),
        ("[1, 2]\n1 0\n0 0\n", "each", "3", ["12/10/00"]),
        ("2x2\n0 1\n1 0\n" * 2, "2", "3", ["01/10"] * 2),
        ("2 3\n1 0\n0 1\n", "auto", "4", ["23/10/01"]),
        ("2 2\n0 1\n1 0\n" * 3, "2", "3", ["01/10"] * 3),
        ("2 2\n01\n10\n" * 2 + "0 0", "auto", None, ["01/10"] * 2),
        ("2 2\n01\n10\n11\n00", "2", None, ["01/10", "11/00"]),
    ],
)
def test_size_lines_count_only_if_the_text_needs_them(text, size, states, boards):
    assert read(text, size, states) == boards


@pytest.mark.parametrize(
    ("text", "size", "line", "cause"),
    [
        ("3\n" + TWO, "each", 1, "promises 3 boards"),
        (TWO, "2x3", 4, "3x3 is not the puzzle's"),
        (TWO[:-4], "each", 4, "ends after 2 rows"),
        (TWO.replace("111", "1q1"), "each", 6, "'q'"),
        (TWO.replace("111", "1111"), "each", 6, "4 cells"),
        (TWO + "0 0\n1 1\n1", "each", 9, "more follows"),
        (TWO + "010", "each", 8, "follows a whole board"),
    ],
)
def test_a_broken_judges_pack(text, size, line, cause):
    with pytest.raises(PuzzleError, match=cause) as refusal:
        read(text, size)
    assert refusal.value.line == line


@pytest.mark.parametrize("size", ["each", "auto", "2x3"])
def test_on_and_off_are_cells_or_else_a_title(size):
    words = [["on", "ON", "off"], ["On", "Off", "off"]]
    assert read("on on off\nON Off off\n", size) == read({"board": words}, size) == [WIDE_TEXT]
    assert read("On Off\n1.0 1.0 0.0\n1.0 0.0 0.0\n", size) == [WIDE_TEXT]
    assert read("On Off\nTRUE,TRUE,FALSE\nTRUE,FALSE,FALSE\n", size) == [WIDE_TEXT]


def test_a_row_of_wrong_digits_is_not_taken_for_a_count():
    with pytest.raises(PuzzleError, match="'4' in '12341' is no state"):
        flipkit.solve(flipkit.load("rotating-cubes"), "12341")
