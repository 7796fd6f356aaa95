"""No line or cell is dropped: a text is read as it was meant, or refused with the line and the cause."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.reading import pack_of, read

from flipkit import PuzzleError

PLUS = "010/111/010"
SPELLINGS = "01", ".#", "-x", ("FALSE", "TRUE"), ("off", "on"), ("0.0", "1.0"), ("0.", "1."), ("", "1"), ("", "TRUE")
PATH = {"size": None, "graph": "path_graph:3"}


class RandomPack:
    """Boards of 3 to 5 columns, in a random spelling and layout. No row or outer column of one is all 0."""

    def __init__(self, rng):
        self.spelling = rng.choice(SPELLINGS)
        self.separator = rng.choice(
            [",", ";", "\t", "|"] + [" "] * all(self.spelling) + [""] * 2 * (self.spelling in SPELLINGS[:3])
        )
        height, width = rng.randint(1, 4), rng.randint(3, 5)
        self.flags = {"size": rng.choice([f"{height}x{width}", "auto", "each"])}
        if height == 1:
            self.flags = rng.choice([{"size": f"1x{width}"}, {"size": None, "graph": f"path_graph:{width}"}])
        self.boards = [[rng.choices([0, 1], k=width) for _ in range(height)] for _ in range(rng.randint(1, 3))]
        for board in self.boards:
            for row in board:
                row[rng.randrange(width)] = 1
            board[0][:2], board[0][-1] = [1, 0], 1
        self.cells = [[[self.spelling[state] for state in row] for row in board] for board in self.boards]
        self._row_break = "/" if self.separator != "|" and all(self.spelling) and rng.random() < 0.2 else "\n"
        self._title = rng.choice(["", "", "Second floor\n", "Case #1:\n"])
        self._gap = "\n" if self.flags["size"] not in ("auto", "each") and rng.random() < 0.5 else "\n\n"

    def read(self):
        edge = "|" * (self.separator == "|")
        boards = ((edge + self.separator.join(row) + edge for row in board) for board in self.cells)
        text = self._gap.join(self._title + self._row_break.join(rows) for rows in boards)
        return [list(board) for board in pack_of(text + "\n", **self.flags)]

    def meant(self):
        return [[state for row in board for state in row] for board in self.boards]


@settings(max_examples=10 * settings().max_examples)
@given(st.integers(0, 2**32))
def test_one_mistyped_or_blank_cell_gives_the_same_boards_or_a_refusal(seed):
    rng = random.Random(seed)
    pack = RandomPack(rng)
    assert pack.read() == pack.meant()
    row = rng.choice(rng.choice(pack.cells))
    at = rng.randrange(len(row))
    slips = ["q", "O", "o", "l", "2", row[at][:-1] + "q", row[at] + "z"] + ["oops", row[at][:3] + "!"] * bool(
        pack.separator
    )
    # Where an empty cell is state 0, a blank is no slip: it makes another board.
    row[at] = "" if all(pack.spelling) and rng.random() < 0.4 else rng.choice(slips)
    with suppress(PuzzleError):
        assert pack.read() == pack.meant()


@pytest.mark.parametrize(
    ("text", "flags", "line", "cause"),
    [
        ("TRUE,FALSE,TRUE\nTRUE,FALS,TRUE\nFALSE,FALSE,TRUE", PATH, 2, "'FALS' is no state"),
        ("of off on\non on off", PATH, 1, "'of' is no state"),
        ("on off on\n1 0 1", PATH, 1, "a row or a title"),
        ("| TRUE | FALS | TRUE |\n|---|---|---|\n| TRUE | TRUE | FALSE |", {}, 1, "'FALS'"),
        ("FALS,TRUE,\nTRUE,TRUE,TRUE", {}, 1, "'FALS'"),
        ("xoo\nxxx\nxxx", {"size": "auto"}, 1, "end it with ':'"),
        ("ooo\nxxx\nxxx", {"size": "auto"}, 1, "'o' is a letter"),
        ("xxx\nxxx\nxoo\nxxx\nxxx", {"size": "auto"}, 3, "'xoo'"),
        ("xxx\nxoo\n\n11\n10", {}, 2, "'xoo'"),
        ("110/100/000\nIIO/OOI/IOI\n010/111/010", {"size": "3"}, 2, "'I' is a letter"),
        ("Easy/Hard\n11\n10", {"size": "2"}, 1, "looks like a row"),
        ('["oox", "ooo", "oxo"]\n010/111/010', {"size": "3"}, 1, "'o'"),
        ("2 2\n0 1\n1 0", {"size": "auto", "states": "3"}, 1, "a board's size, or its first row"),
        ("100\n" + "101\n" * 100, PATH, 1, "a row, or the number of boards"),
        ("1,,\n2,1,2\n1,1,2", {"size": "auto", "states": "3"}, 1, "a row, or the number of boards"),
        ("1,\n0,1", {"size": "auto"}, 2, "2 cells"),
        ("1,1\n0,", {"size": "auto"}, 2, "is empty"),
        ("n/a,1,0\n0,1,1", {"size": "auto"}, 1, "'n/a,1,0' breaks into rows"),
        ("1,0;0,0\n0,0;1,0", {"size": "auto"}, 1, "commas and semicolons"),
        ("11\n\n10\n\n\n01\n\n11", {"size": "auto"}, 6, "wider gap"),
        ("1,1,0\n1,,0\n0,0,0", {"size": "3"}, 2, "'1,,0' is empty"),
        ("| 1 |   | 0 |\n", {"size": "1x3"}, 1, r"'\| 1 \|   \| 0 \|' is empty"),
        ("1,,\n,1,\n,,1\n\n10\n01", {}, 2, "does not line up"),
        ("1\n,1\n,,1", {"size": "auto"}, 2, "2 cells"),
        ("1,1,\n1,,\n,,", {"size": "auto"}, 1, "margin"),
        ("1,\n,1\n\n1,,\n1,,", {}, 4, "margin"),
        (",1,1,\n,1,,\n,,1,", {"size": "3"}, 1, "which 3 of the table's 4 columns"),
        (",,\n1,,1\n,1,\n,,", {"size": "3"}, 1, "this empty row"),
        ("1,\n,1\n,\n,1\n1,", {"size": "auto"}, 3, "this empty row"),
        ("1,,1\n,,", PATH, 2, "this empty row"),
    ],
)
def test_what_may_be_two_things_is_refused(text, flags, line, cause):
    with pytest.raises(PuzzleError, match=cause) as refusal:
        read(text, **flags)
    assert refusal.value.line == line


@pytest.mark.parametrize("size", ["3", "auto", "each"])
@pytest.mark.parametrize("title", ["Level 1", "Top", "xo1:", "12:", "Warm-up", "Tür", "Easy | one", "1/2/3:"])
def test_titles_are_still_titles(title, size):
    assert [board.title for board in pack_of(f"{title}\n010\n111\n010", size)] == [title]


def test_a_title_like_a_row_stands_where_the_boards_need_it():
    assert read("Box\n010\n111\n010", "3") == read("On On Off\n0 1 0\n1 1 1\n0 1 0", "3") == [PLUS]
    assert read("Box\n010\n111\n010\n\nTwo\n010\n111\n010", "auto") == [PLUS] * 2
    assert read("Level 1\n1 1\n1 0", "auto") == ["11/10"]


@pytest.mark.parametrize(
    ("text", "sizes", "boards"),
    [
        ("1,,\n,1,\n,,1", "3 auto each", ["100/010/001"]),
        ("\tx\t\nx\tx\tx\n\tx\t", "3 auto each", [PLUS]),
        ('"";"1";""\n\n"1";"1";"1"\n\n"";"1";""', "3 auto", [PLUS]),
        ("| |x| |\n|---|---|---|\n|x|x|x|\n| |x| |", "3 auto each", [PLUS]),
        ("| | | |\n|---|---|---|\n| |x| |\n|x|x|x|\n| |x| |", "3", [PLUS]),
        ("My sheet,,\n,1,\n1,1,1\n,1,", "3 auto each", [PLUS]),
        (",1,/1,1,1/,1,", "3 auto each", [PLUS]),
        ("1,,1\n,,\n1,,1", "3 auto each", ["101/000/101"]),
        ("1,1,\n1,,\n,,", "3", ["110/100/000"]),
        ("1,1,,,\n1,,,,\n,,,,\n,,,,", "3", ["110/100/000"]),
        ("3 3\n,,\n,1,\n,,", "3 auto each", ["000/010/000"]),
        (",,\n,,\n,,", "3", ["000/000/000"]),
        (",1,\n1,1,1\n,1,\n,,\n1,,\n,,\n,,1", "3", [PLUS, "100/000/001"]),
        (",,,\n,1,1,\n,1,1,\n,,,", "2 auto each", ["11/11"]),
        (",,,\n,1,1,\n,1,0,\n,,,", "2 auto each", ["11/10"]),
    ],
)
def test_an_empty_cell_is_state_0_where_none_spells_that(text, sizes, boards):
    assert [read(text, size) for size in sizes.split()] == [boards] * len(sizes.split())


def test_empty_cells_where_there_are_no_rows():
    assert read("1,,1\n,1,\n,,\n1,1,", **PATH) == ["1 0 1", "0 1 0", "0 0 0", "1 1 0"]
