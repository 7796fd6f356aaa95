"""Saved games of Flip, and how its boards are drawn."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import flipkit
from flipkit import PuzzleError
from flipkit.formats import flip_save
from flipkit.views.svg import shades
from flipkit.views.terminal import board_drawing

# Three squares wide and two high. Each flips itself and the one to its right, and only the first starts dark.
DESCRIPTION = "c182060c1,80"
MOVES = [("MOVE", "M1,0"), ("SOLVE", "S100000"), ("MOVE", "M2,1"), ("RESTART", DESCRIPTION), ("MOVE", "M0,1")]


def saved(position=2, moves=MOVES, **changes):
    """The text of a saved game. A change replaces a line's value, and an empty one removes the line."""
    fields = {"SAVEFILE": "Simon Tatham's Portable Puzzle Collection", "VERSION": "1", "GAME": "Flip"}
    fields |= {"PARAMS": "5x5c", "CPARAMS": "3x2r", "SEED": "12", "DESC": DESCRIPTION}
    fields |= {"NSTATES": str(len(moves) + 1), "STATEPOS": str(position)} | changes
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in [*fields.items(), *moves] if value)


@pytest.fixture
def load(folder):
    def load(text):
        Path("game").write_bytes(text.encode())
        return flipkit.load("game")

    return load


@pytest.mark.parametrize(
    ("position", "start"), list(enumerate(["100/000", "111/000", "111/000", "111/001", "100/000", "100/110"], 1))
)
def test_the_start_is_the_saved_position(load, position, start):
    for text in saved(position), saved(position).replace("\n", " \r\n"):
        assert str(load(text).start) == start.replace("/", "\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (saved(GAME="Net"), "line 3: this is a saved game of 'Net'"),
        (saved(VERSION="2"), "version 1, not '2'"),
        (saved(DESC=""), "no line DESC"),
        (saved(DESC="c18,80"), "line 7: its matrix has 3 hex digits"),
        (saved(CPARAMS="0x2"), "do not make a game ID"),
        (saved(0), "position '0' of '6'"),
        (saved(NSTATES="7"), "the file has 5 moves"),
        (saved(moves=[("MOVE", "M0,2")]), "line 10: MOVE 'M0,2' is no move in this 3x2 game"),
        (saved(moves=[("RESTART", "c182060c1,00")]), "is no move"),
        (saved()[:-2], "line 14: .* of that length"),
        (saved() * 2, "already on line 1"),
        (saved() + "\n" * flip_save.MOST_BYTES, "the limit is 2 MB"),
    ],
    ids=range(12),
)
def test_a_damaged_game(load, text, cause):
    with pytest.raises(PuzzleError, match=cause):
        load(text)


def test_state_0_is_drawn_lit(load):
    dark, (_, ink) = shades(flipkit.load("lights-out"))
    bright = "#ffffff", ink
    for game in load(saved(1)), flipkit.load(f"3x2:{DESCRIPTION}").replace(closest=True):
        assert shades(game) == [bright, dark]
        assert flipkit.draw(game).count('fill="#ffffff" stroke=') == 5
        assert board_drawing(game, game.start, 80).plain.split() == ["\N{MIDDLE DOT}", *"\N{BLACK CIRCLE}" * 5]
    assert shades(flipkit.load("flip-game")) == [bright, dark]
    assert shades(game.replace(states=3)) == shades(flipkit.load("lights-out-2000"))[::-1]


@pytest.mark.parametrize("kind", ["yaml", "graphml"])
def test_an_export_keeps_which_state_is_lit(load, kind):
    for game in load(saved(1)), flipkit.load("flip-game"), flipkit.load("flip-game", zero_is_lit=False):
        Path(f"game.{kind}").write_text(flipkit.export(game, to=kind), "utf-8")
        assert shades(flipkit.load(f"game.{kind}")) == shades(game)


values = st.text("0123456789MSxc,:-\n\u00b2", max_size=8) | st.text(max_size=4)
keys = st.sampled_from(["VERSION", "GAME", "CPARAMS", "DESC", "NSTATES", "STATEPOS", "MOVE", "SOLVE", "RESTART"])


@given(
    st.lists(st.sampled_from(MOVES) | st.tuples(keys, values), max_size=4),
    st.dictionaries(keys, values, max_size=1),
    st.integers(0, 400),
    st.just("") | values,
)
def test_any_text_gives_a_game_or_an_error(moves, changes, at, inserted):
    text = saved(1, moves, **changes)
    with suppress(PuzzleError):
        layout, settings = flip_save.read(text[:at] + inserted + text[at:], "game")
        assert len(layout.lights) == len(settings["start"]) == 6


def test_where_0_is_lit_the_dark_cells_are_chased():
    working = flipkit.explain(flipkit.solve(flipkit.load("lights-out", zero_is_lit=True), 1), working=True)
    assert "under a dark one" in " ".join(working.split())
