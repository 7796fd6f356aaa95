"""Pictures with ordinary trouble in them. Each is read rightly, or refused with the cause."""

import re

import numpy as np
import pytest
from PIL import Image
from support import screenshots
from support.screenshots import GOLD_ON_SLATE, screenshot, with_pointer

import flipkit
from flipkit import Puzzle, PuzzleError

MIXED = np.random.default_rng(0).integers(0, 2, (5, 5))
ALL_LIT = np.ones((5, 5), int)
COLOURS = ["#202830", "#ffd040"]

pytestmark = pytest.mark.usefixtures("folder")


def read(picture, colours=None, box=None, states=2):
    picture.save("b.png")
    return list(next(flipkit.read_boards(Puzzle.from_grid(5, states=states), "b.png", colours, box)))


def drawn(board, colours=COLOURS, style=screenshots.tiles):
    return screenshot(board, lambda pen, box, state, _: style(pen, box, state, colours[state]), GOLD_ON_SLATE)


def hovered():
    board = ALL_LIT.copy()
    board[2, 3] = 0
    return drawn(board, ["#ffee4a", "#ffd040"]).picture


def pointed_at():
    return with_pointer(drawn(ALL_LIT), 5, 5, 2, 3)


def shadowed():
    shot = drawn(ALL_LIT)
    light = np.where(np.arange(shot.picture.width) < np.mean(shot.box[::2]), 0.7, 1)
    return Image.fromarray((np.asarray(shot.picture) * light[:, None]).astype(np.uint8))


def chequered():
    return drawn(np.indices((5, 5)).sum(axis=0) % 2, ["#e0b738", "#ffd040"]).picture


@pytest.mark.parametrize("trouble", [hovered, pointed_at, shadowed, chequered])
def test_a_shade_is_no_state(trouble):
    assert read(trouble(), COLOURS) == [1] * 25
    with pytest.raises(PuzzleError, match="every cell looks alike"):
        read(trouble())


def test_two_pointers_are_no_state():
    shot = drawn(0 * ALL_LIT)
    shot = shot._replace(picture=with_pointer(shot, 5, 5, 0, 0))
    with pytest.raises(PuzzleError, match="1,1 4,4"):
        read(with_pointer(shot, 5, 5, 3, 3), ["#202830", "#aaaaaa"])


def test_a_light_theme_is_not_guessed_and_both_choices_can_be_pasted():
    picture = drawn(MIXED, ["#e0e0e0", "#3080e0"]).picture
    with pytest.raises(PuzzleError) as refusal:
        read(picture)
    choices = re.findall(r"--colours '(\S+)' for --board ([01/]+)", str(refusal.value))
    assert len(choices) == 2 and "".join(map(str, MIXED.flat)) == choices[0][1].replace("/", "")
    for colours, board in choices:
        assert read(picture, colours.split(",")) == list(map(int, board.replace("/", "")))


def test_a_group_is_not_put_under_a_colour_that_another_fits_far_better():
    picture = drawn(np.arange(25).reshape(5, 5) ** 2 % 7 % 3, ["#101010", "#2c2c2c", "#fafafa"]).picture
    with pytest.raises(PuzzleError, match="--board"):
        read(picture, ["black", "silver", "white"], states=3)


def test_missing_cells_are_not_unlit_ones():
    board = MIXED.copy()
    board[[1, 3, 4], [1, 2, 0]] = -1
    shot = drawn(board)
    with pytest.raises(PuzzleError, match="more kinds of cell than the 2 states explain, at 2,2 4,3 5,1"):
        read(shot.picture, box=shot.box)


@pytest.mark.parametrize("has_box", [False, True])
def test_finer_cells_are_not_averaged(has_box):
    shot = drawn(np.random.default_rng(1).integers(0, 2, (10, 10)))
    with pytest.raises(PuzzleError, match=r"10x10|larger"):
        read(shot.picture, COLOURS, shot.box if has_box else None)


def test_two_boards_need_a_box():
    first, second = drawn(MIXED), drawn(MIXED.T)
    picture = Image.fromarray(np.hstack([first.picture, second.picture]))
    with pytest.raises(PuzzleError, match=r"more than one 5x5 board.*--box"):
        read(picture)
    assert read(picture, box=first.box) == list(MIXED.flat)


@pytest.mark.parametrize("slack", [-1, 0, 1])
def test_small_lamps_are_read_whatever_the_last_pixel_of_the_box(slack):
    def lamp(pen, box, state, colour):
        screenshots.tiles(pen, box, state, COLOURS[0])
        pen.ellipse(screenshots.inset(box, 0.37), colour)

    board = ALL_LIT.copy()
    board[1, 1] = 0
    shot = drawn(board, style=lamp)
    assert read(shot.picture, COLOURS, np.add(shot.box, [-slack, -slack, slack, slack]).tolist()) == list(board.flat)


def test_a_box_half_a_cell_out_does_not_make_a_state_of_the_background():
    shot = drawn(ALL_LIT)
    left, top, right, bottom = shot.box
    with pytest.raises(PuzzleError, match="1,1 2,1 3,1 4,1 5,1"):
        read(
            shot.picture, ["#607080", "#ffd040"], [left - (right - left) // 9, top, right - (right - left) // 9, bottom]
        )


def test_a_photograph_at_an_angle_is_read_by_its_corners():
    picture, corners = screenshots.tilted(drawn(MIXED))
    assert read(picture, box=corners.ravel().tolist()) == list(MIXED.flat)
    with pytest.raises(PuzzleError, match="clockwise"):
        read(picture, box=corners[::-1].ravel().tolist())


def test_a_change_of_most_of_the_gap_between_the_colours_is_no_mere_shade():
    board = ALL_LIT.copy()
    board[:, :2] = 0
    with pytest.raises(PuzzleError, match="--board"):
        read(drawn(board, ["#939393", "#e9e9e9"]).picture, ["#333", "#ccc"])


@pytest.mark.parametrize("cells", [[7], [0, 1, 5]], ids=["one", "a corner"])
def test_dark_grey_among_black_is_not_taken_for_glare_if_a_grey_is_expected(cells):
    board = 2 * (np.arange(25) % 4 == 2)
    board[cells] = 1
    picture = drawn(board.reshape(5, 5), ["#141414", "#3c3c3c", "#fafafa"]).picture
    with pytest.raises(PuzzleError, match="not clear at " + ("2,3" if cells == [7] else "1,1 1,2 2,1")):
        read(picture, ["black", "gray", "white"], states=3)
