"""The ways to write a board, as text or as Python values, and the refusals of those that are unclear."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.strategies import boards, puzzles

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.formats.files import decoded

PILOTS = flipkit.load("pilots")
ROWS = ["-+--", "----", "----", "-+--"]
SAMPLE = "\n".join(ROWS) + "\n"
STATES = [0, 1, 0, 0] + [0] * 8 + [0, 1, 0, 0]
TABLE = "".join(f"| {' | '.join(row)} |\n" for row in ROWS)
VALUES = [("0.0", "1.0"), ("-0.", "1."), ("0.00E+00", "1.00E+00"), ("FALSE", '"TRUE"'), ("0", "1.0")]
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "cp1252"
RING = Puzzle.from_shape(["ooo", "o.o", "ooo"])
PATH = Puzzle.from_switches({"a": ["x", "y"], "b": ["y", "z"]})


def read(puzzle, text):
    return [list(board) for board in flipkit.parse_boards(puzzle, text)]


def separated(between):
    return "\n".join(between.join(row) for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        "/".join(ROWS),
        "".join(ROWS),
        "\n\n".join(ROWS),
        *map(separated, [" ", "\t", ",", ";", ", "]),
        separated(",").replace("\n", ",,\n") + "\n,,,,\n",
        "\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS),
        SAMPLE.replace("-", "\N{MINUS SIGN}"),
        SAMPLE.replace("-", "0").replace("+", "1"),
        f"1\n{SAMPLE}",
        f"4 4\n{SAMPLE}",
        f"// a comment\nLevel 12\n{SAMPLE}END\n",
        f"[easy]\n{SAMPLE}",
        str(np.reshape(STATES, (4, 4))),
        str(np.reshape(STATES, (4, 4)).tolist()).replace(",", ",\n"),
        str(STATES),
        str(ROWS),
        "|".join(ROWS) + "|",
        f"|{'|'.join(ROWS)}|",
        TABLE,
        TABLE.replace("\n", "\n|:---|---|---|---:|\n", 1),
        f"| one | two | three | four |\n|---|---|---|---|\n{TABLE}",
        f"```text\n{SAMPLE}```",
        separated("\N{NO-BREAK SPACE}"),
        separated(",").replace("\n", "\n,,,\n", 1),
        SAMPLE.replace("-", "\N{FULLWIDTH DIGIT ZERO}").replace("+", "\N{FULLWIDTH DIGIT ONE}"),
        *(separated(",").translate({ord("-"): off, ord("+"): on}) for off, on in VALUES),
        str(np.reshape(STATES, (4, 4)) * 1.0),
        str(np.reshape(STATES, (4, 4)) == 1),
        TABLE.replace("-", "false").replace("+", "true"),
    ],
)
def test_ways_to_write_a_board(text):
    assert read(PILOTS, text) == [STATES]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_they_are_saved(folder, encoding, newline):
    (folder / "b.txt").write_bytes(f"Le café\n{SAMPLE}".replace("\n", newline).encode(encoding))
    (board,) = flipkit.read_boards(PILOTS, "b.txt")
    assert (list(board), board.title) == (STATES, "Le café")


@given(
    st.sampled_from(ENCODINGS),
    st.sampled_from(["Tür", "Niveau à côté", "“Easy” \N{EN DASH} one", "Level 1", "coding: latin-1 é"]),
    st.lists(st.sampled_from([".\t#", "#;.", "-,-", "on/off", "\N{DEGREE SIGN} *"]), max_size=6),
)
def test_a_short_text_is_never_taken_for_another_script(encoding, title, rows):
    for text in "\n".join([title, *rows]), "\n".join(rows):
        assert decoded(text.encode(encoding), "the file") == text


def test_an_emojis_variation_selector_is_no_cell():
    dark, light = "\N{BLACK LARGE SQUARE}", "\N{WHITE LARGE SQUARE}\N{VARIATION SELECTOR-16}"
    for symbols in dark + light, [dark, light], [dark, light[0]]:
        puzzle = Puzzle.from_shape(f"{light}{light}/.{light}", symbols=symbols)
        assert read(puzzle, f"{light}{dark}\n{light[0]}") == [[1, 0, 1]]


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE * 2,
        f"{SAMPLE}\n{SAMPLE}",
        f"2\n{SAMPLE}\n{SAMPLE}",
        (SAMPLE * 2).replace("\n", "\n\n"),
        f"{'/'.join(ROWS)}\n{'/'.join(ROWS)}",
        f"One\n{SAMPLE}Two\n{SAMPLE}",
        str([ROWS, ROWS]),
        str(np.reshape(STATES * 2, (2, 4, 4)).tolist()),
    ],
)
def test_many_boards(text):
    assert read(PILOTS, text) == [STATES] * 2


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no board"),
        ("-+--\n---\n----\n-+--", 2, "3 cells"),
        ("100\n0000\n0000\n0100", 1, "3 cells"),
        ("-+--\n----\n--q-\n-+--", 3, "'q'"),
        ("-+--\n----\noops\n-+--", 3, "'oops'"),
        ("-+--\n----\n----", 1, "3 rows"),
        (f"{SAMPLE}----", 5, "5 rows stand together, but a board has 4"),
        (f"{SAMPLE}----\n\n{SAMPLE}", 7, "5 rows stand together"),
        (f"{SAMPLE}\n{SAMPLE}----", 10, "more than 4 rows"),
        ("OOOO\nOOOO\n0000\n0100", 1, "'O' is a letter"),
        ("0100\n0O00\n0000\n0100", 2, "'O' is a letter"),
        ("[[0,1,0,0],\n[0,,0,0,0],[0,0,0,0],[0,1,0,0]]", 2, "empty"),
        (TABLE.replace("| + |", "| | + |"), 1, "empty"),
        (TABLE + "|---|---|---|---|", 5, "3 cells"),
        ("0.0 0.5 0.0 0.0\n" * 4, 1, "'0.5'"),
        ("0.0 10.0 0.0\n" * 4, 1, "'10.0' in"),
        ("0.0 1.0 0.0\n" * 4, 1, "has 3 cells"),
        ("0.0 0.99999999999999999999 0.0 0.0\n" * 4, 1, "'0.999"),
        (f"-+q-\n{SAMPLE}", 1, "'q'"),
        (f"2\n{SAMPLE}", 1, "promises 2 boards"),
        (f"5 5\n{SAMPLE}", 1, "--size"),
        ("-+-+-+-+-+-+-+-+\n" * 16, 1, "--size"),
        ("-+--\n" * 3 + "\n" + "-+--\n" * 5, 5, "blank line"),
        (f"{SAMPLE * 2}\n{SAMPLE}", 10, "blank line"),
        ("/".join(ROWS * 2), 1, "runs past"),
        ("-,,+,-,-\n----\n----\n-+--", 1, "empty"),
        (SAMPLE.replace("+", "?"), 1, "only in a goal"),
        (f"{SAMPLE}Level two", 5, "no board follows"),
        (f"end\nLevel one\n{SAMPLE}", 1, "one title"),
        ("[[0,1,0,0],\n[0,0,0,0]", 1, "never closed"),
        ("+", 1, "1 cell"),
        (f"oooo/o+oo/oooo/oooo\n{SAMPLE}", 1, "'o'"),
        ("wrong,0,0,0\n-,-,-,-\n-,-,-,-\n-,-,-,-", 1, "'wrong' is no state"),
    ],
)
def test_refusals_name_the_line_and_the_cause(text, line, cause):
    with pytest.raises(PuzzleError, match=cause) as refusal:
        read(PILOTS, text)
    assert refusal.value.line == line


def test_the_width_of_a_row_tells_a_value_from_a_run_or_a_title():
    assert read(Puzzle.from_grid(2), "1.\n1.") == [[1, 0, 1, 0]]
    assert read(Puzzle.from_grid("2x1"), "1.\n1.") == [[1, 1]]
    assert [board.title for board in flipkit.parse_boards(PILOTS, f"True\n{SAMPLE}")] == ["True"]
    with pytest.raises(PuzzleError):
        read(Puzzle.from_grid("1x2", states=3), "TRUE FALSE")


def test_a_bar_is_kept_in_a_title_and_as_a_symbol():
    assert [board.title for board in flipkit.parse_boards(PILOTS, f"Easy | one\n{SAMPLE}")] == ["Easy | one"]
    assert read(Puzzle.from_grid("2x3", symbols="-|"), "|-|\n|||") == [[1, 0, 1, 1, 1, 1]]
    assert read(Puzzle.from_grid(2, symbols=["off", "on"]), "on off|off on") == [[1, 0, 0, 1]]
    assert read(Puzzle.from_grid(3), "|-x-|xxx|-x-|\n|---|---|---|")[1] == [0] * 9


def test_two_states_read_one_pair_of_aliases():
    line = Puzzle.from_grid("1x3")
    assert read(line, ".#.\n#..") == read(line, "-X-\nx--") == [[0, 1, 0], [1, 0, 0]]
    with pytest.raises(PuzzleError, match="one pair"):
        read(line, ".#.\n*..")


def test_digits_are_states_unless_the_symbols_use_them():
    assert read(Puzzle.from_grid("1x3", states=3, symbols="abc"), "2 A 1") == [[2, 0, 1]]
    dice = Puzzle.from_grid("1x3", states=3, symbols="123")
    assert read(dice, "123") == [[0, 1, 2]]
    assert list(flipkit.solve(dice, [0, 1, 2]).board) == [0, 1, 2]
    with pytest.raises(PuzzleError, match="'0'"):
        read(dice, "012")


def test_words_with_slashes_are_a_board_and_no_title():
    assert read(Puzzle.from_grid(2, symbols=["off", "on"]), "on off/off on\non on/on on") == [[1, 0, 0, 1], [1] * 4]


def test_case_counts_only_where_it_tells_symbols_apart():
    assert read(Puzzle.from_grid("1x3", states=3, symbols="aAb"), "aAB") == [[0, 1, 2]]


def test_above_ten_states_digits_never_run_together():
    puzzle = Puzzle.from_grid("1x2", states=12)
    assert read(puzzle, "11 0") == [[11, 0]]
    for text in "11", "01", "12 0":
        with pytest.raises(PuzzleError):
            read(puzzle, text)


def test_a_first_line_is_a_row_if_the_boards_are_whole_with_it():
    assert read(Puzzle.from_grid(2, states=3), "2 2\n0 1") == [[2, 2, 0, 1]]
    assert read(Puzzle.from_grid(2, states=3), "2 2\n0 1\n1 0") == [[0, 1, 1, 0]]


@pytest.mark.parametrize("middle", ["10", "1.0", "1_0", "100", "1,,0"])
def test_holes(middle):
    assert read(RING, f"111/{middle}/001") == [[1, 1, 1, 1, 0, 0, 0, 1]]


def test_a_lit_hole_is_refused():
    with pytest.raises(PuzzleError, match="hole"):
        read(RING, "111/111/111")


@pytest.mark.parametrize("text", ["11/../01", "11/01", "11\n\n01", "11/00/01"])
def test_a_row_of_holes_may_be_left_out(text):
    assert read(Puzzle.from_shape(["oo", "..", "oo"]), text) == [[1, 1, 0, 1]]


def test_without_rows_breaks_are_free_but_boards_end_at_one():
    assert read(PATH, "1\n0 1") == [[1, 0, 1]]
    assert read(PATH, "101\n011") == [[1, 0, 1], [0, 1, 1]]
    with pytest.raises(PuzzleError, match="4 lights"):
        read(PATH, "10\n10\n11")


def test_a_cube_is_read_face_after_face_and_never_as_its_cross():
    cube = Puzzle.from_cube(2)
    assert read(cube, "10\n00\n\n" * 6) == read(cube, "1000\n" * 6) == [[1, 0, 0, 0] * 6]
    with pytest.raises(PuzzleError):
        read(cube, "10\n00\n10101010\n00000000\n10\n00")


@pytest.mark.parametrize(
    "board",
    [STATES, np.array(STATES), np.reshape(STATES, (4, 4)) == 1, ROWS, dict(zip(PILOTS.lights, STATES, strict=True))],
)
def test_python_boards(board):
    assert list(flipkit.solve(PILOTS, board).board) == STATES


@pytest.mark.parametrize(
    "board",
    [
        [0] * 15,
        [2] * 16,
        [-1] * 16,
        [0.5] * 16,
        np.zeros((2, 8), int),
        {(1, 1): 1},
        3.5,
        [[[0]]],
        SAMPLE * 2,
        set(ROWS),
        flipkit.solve(Puzzle.from_grid("2x8"), 0).board,
    ],
)
def test_bad_python_boards(board):
    with pytest.raises(PuzzleError):
        flipkit.solve(PILOTS, board)


@given(st.data())
def test_what_is_written_is_read_back(data):
    puzzle = data.draw(puzzles())
    names = data.draw(
        st.sampled_from([None, "abcdefghijkl", ".#3456789_ab", [f"w{letter}" for letter in "abcdefghijkl"]])
    )
    puzzle = puzzle.replace(symbols=None if names is None else names[: puzzle.states])
    pack = [flipkit.solve(puzzle, board).board for board in data.draw(st.lists(boards(puzzle), min_size=1, max_size=3))]
    assert list(flipkit.parse_boards(puzzle, "\n\n".join(map(str, pack)))) == pack


@pytest.mark.parametrize("between", [",", ";", "\t", ", "])
def test_empty_cells_must_stand_at_the_holes(between):
    def row(shape, text):
        return read(Puzzle.from_shape([shape]), text.replace(",", between))

    assert row(".oo", ",1,0") == row(".o.o", ",1,,0") == row("o..o.", "1,,,0,") == [[1, 0]]
    for shape, text in (".oo", "1,,1"), ("oo.", "1,,1"), ("oo.o", "1,,1,0"), ("o..o", "1,,1"):
        with pytest.raises(PuzzleError, match="empty cells"):
            row(shape, text)


@pytest.mark.parametrize(
    "call",
    [
        lambda: flipkit.read_boards(PILOTS, None),
        lambda: flipkit.read_boards("pilots", "b.txt"),
        lambda: flipkit.parse_boards("pilots", SAMPLE),
        lambda: flipkit.parse_boards(PILOTS, SAMPLE.encode()),
        lambda: flipkit.load(PILOTS),
        lambda: PILOTS.replace(locked=np.array(3)),
        lambda: PILOTS.replace(states=np.array([2, 3])),
        lambda: Puzzle.from_switches({"a": [(1, [2])]}),
    ],
)
def test_wrong_arguments_raise_puzzle_error(call):
    with pytest.raises(PuzzleError):
        call()
