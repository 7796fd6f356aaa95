"""Boards in pictures: found, sorted and reported, or else refused."""

import re
import shlex
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin
from support import screenshots
from support.screenshots import GOLD_ON_SLATE, STYLES, photographed, screenshot, with_pointer

import flipkit
from flipkit import Puzzle, PuzzleError

CORNER = np.array([[1, 1, 0, 0, 0], [1, 0, 0, 0, 0], *[[0] * 5] * 3])  # solved by pressing 1,1
# Says to turn the picture a quarter clockwise, and gives its resolution as text, where a fraction belongs.
MISTYPED_EXIF = b"Exif\0\0II*\0" + struct.pack("<IH HHII HHI4s I", 8, 2, 0x112, 3, 1, 6, 0x11A, 2, 3, b"72", 0)

pytestmark = pytest.mark.usefixtures("folder")


def random_board(shape, states=2, seed=0):
    return np.random.default_rng(seed).integers(0, states, shape)


def read(picture, board, colours=None, box=None, states=2):
    """The states read from the picture, for a puzzle with this board's shape."""
    shape = "\n".join("".join("o" if state >= 0 else "." for state in row) for row in board)
    picture.save("b.png")
    (found,) = flipkit.read_boards(Puzzle.from_shape(shape, states=states), "b.png", colours, box)
    return list(found)


def corner(name="b.png", board=CORNER, **options):
    shot = screenshot(board, seed=GOLD_ON_SLATE)
    shot.picture.save(name, **options)
    return shot


@pytest.mark.parametrize(("seed", "style"), list(enumerate(STYLES)))
def test_every_style_is_found_and_read(seed, style):
    board = random_board((5, 5), seed=seed)
    shot = screenshot(board, style, seed)
    assert read(shot.picture, board, shot.colours[:2]) == list(board.flat)
    assert read(shot.picture, board, shot.colours[:2], shot.box) == list(board.flat)


@pytest.mark.parametrize(("shape", "states"), [((3, 3), 2), ((2, 8), 2), ((4, 7), 3), ((6, 6), 4), ((15, 15), 2)])
def test_other_sizes_and_states_are_read_from_photographs(shape, states):
    board = random_board(shape, states)
    shot = screenshot(board, screenshots.discs, seed=states)
    assert read(photographed(shot.picture), board, shot.colours[:states], states=states) == list(board.flat)


def test_a_shape_has_no_cells_at_its_holes():
    board = random_board((5, 5))
    board[[0, 0, 4, 4, 2], [0, 4, 0, 4, 2]] = -1
    assert read(screenshot(board, seed=GOLD_ON_SLATE).picture, board) == list(board[board >= 0])


@pytest.mark.parametrize("name", ["b.png", "b.JPG", "b.webp", "b.gif", "b.bmp"])
def test_each_format_is_solved_and_reported(run, name):
    corner(name)
    done = run("solve", "lights-out", name)
    assert done.stdout == "1\n1 1\n"
    assert "  11000\n  10000\n" in done.stderr and re.search(r"#f.d... is '1', in 3 cells", done.stderr)


def test_the_reported_box_reads_the_same_board_from_standard_input(run, folder):
    shot = corner()
    box = re.search(r"--box (\S+)", run("solve", "lights-out", "b.png").stderr)[1]
    assert np.allclose(list(map(int, box.split(","))), shot.box, atol=4)
    assert run("solve", "lights-out", "--box", box, stdin=(folder / "b.png").read_bytes()).stdout == "1\n1 1\n"


def test_pictures_as_cameras_and_editors_save_them():
    picture = screenshot(CORNER, seed=GOLD_ON_SLATE).picture
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned a quarter clockwise
    picture.rotate(90, expand=True).save("turned.jpg", exif=exif)
    picture.convert("CMYK").save("print.jpg")
    Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 257).save("deep.png")
    cut_out = Image.new("RGBA", picture.size, "white")
    cut_out.putalpha(picture.convert("L"))
    cut_out.save("clear.png")
    picture.rotate(90, expand=True).save("mistyped.jpg", exif=MISTYPED_EXIF)
    picture.save("damaged.png", exif=b"Exif\0\0II*\0\xff\xff")
    notes = PngImagePlugin.PngInfo()
    notes.add_text("layers", "x" * 3_000_000, zip=True)
    picture.save("bulky.png", pnginfo=notes)
    for name in "turned.jpg", "print.jpg", "deep.png", "clear.png", "mistyped.jpg", "damaged.png", "bulky.png":
        colours = {"deep.png": ["#333", "#ccc"], "clear.png": ["#999", "#eee"]}.get(name)
        assert list(next(flipkit.read_boards(flipkit.load("lights-out"), name, colours))) == list(CORNER.flat), name


def test_colours_name_the_groups_even_if_rough_or_absent():
    picture = screenshot(CORNER, seed=GOLD_ON_SLATE).picture
    assert read(picture, CORNER, ["rgb(255, 255, 0)", "navy"]) == list(1 - CORNER.ravel())
    assert read(picture, CORNER, ["black", "blue", "yellow"], states=3) == list(2 * CORNER.ravel())


def test_the_bright_cells_of_flip_are_its_state_0():
    corner(board=1 - CORNER)
    puzzle = flipkit.load("5x5c:" + "0" * 157 + "," + "0" * 7)
    assert list(next(flipkit.read_boards(puzzle, "b.png"))) == list(CORNER.flat)


def test_a_refusal_for_want_of_colours_has_them_ready_to_paste(run):
    corner(board=random_board((5, 5), 3))
    refused = run("solve", "lights-out-2000", "b.png")
    colours = re.search(r"--colours '(.*?)'", refused.stderr)[1]
    assert (refused.exit_code, colours) == (2, "#202830,#d03030,#ffd040")
    assert "#d03030 is '1'" in run("solve", "lights-out-2000", "b.png", "--colours", colours).stderr
    corner(board=np.ones((5, 5), int))
    assert "--colours '#ffd040,ABSENT'" in run("solve", "lights-out", "b.png").stderr
    assert run("solve", "lights-out", "b.png", "--colours", "rgb(0,0,0),yellow").stdout.startswith("15\n")


def test_a_pointer_on_a_cell_does_not_change_it():
    shot = screenshot(CORNER, seed=GOLD_ON_SLATE)
    assert read(with_pointer(shot, 5, 5, 2, 2), CORNER) == list(CORNER.flat)


def test_a_doubt_is_refused_with_a_best_reading_that_can_be_pasted(run):
    board = CORNER.copy()
    board[3, 2] = 2
    corner(board=board)
    refused = run("solve", "lights-out", "b.png")
    assert (refused.exit_code, refused.stdout) == (2, "") and "at 4,3." in refused.stderr
    flag = shlex.split(re.search(r"--board \S+", refused.stderr)[0])
    assert re.fullmatch("11000/10000/00000/00.00/00000", flag[1]) and run("solve", "lights-out", *flag).exit_code != 2


def test_handles_that_differ_only_in_direction_are_not_guessed():
    board = random_board((4, 4))
    picture = screenshot(board, lambda pen, box, state, _: screenshots.handles(pen, box, state, "black")).picture
    with pytest.raises(PuzzleError, match="nothing says which state is which"):
        read(picture, board)


@pytest.mark.parametrize(("side", "cause"), [(4, "seems larger"), (6, "seems smaller|no 6x6 board")])
def test_a_board_of_another_size_is_refused(side, cause):
    with pytest.raises(PuzzleError, match=cause):
        read(screenshot(random_board((5, 5)), seed=GOLD_ON_SLATE).picture, np.zeros((side, side)))


@pytest.mark.parametrize(
    "picture",
    [
        Image.fromarray(np.random.default_rng(1).integers(0, 256, (200, 300, 3), np.uint8)),
        Image.radial_gradient("L"),
        Image.new("RGB", (300, 300)),
        Image.new("RGB", (3000, 1)),
        screenshot(np.full((5, 5), -1)).picture,
    ],
    ids=["noise", "glow", "blank", "line", "no cells"],
)
def test_no_board_is_no_answer(picture):
    with pytest.raises(PuzzleError, match=r"no 5x5 board.*--box"):
        read(picture, CORNER)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("orbix b.png", "only a grid or a shape can be read from a picture"),
        ("lights-out b.png --size auto", "give rows and columns"),
        ("lights-out b.png --lit-from 0", "--lit-from is for JSON levels, and this is a picture"),
        ("lights-out --board 1 --colours red,blue", "--colours is for a picture, and this is text"),
        ("lights-out b.png --colours red", "1 colour for 2 states"),
        ("lights-out b.png --colours red,#f00", "the same colour"),
        ("lights-out b.png --colours red,yelow", "--colours: 'yelow' is no colour; did you mean 'yellow'?"),
        ("lights-out b.png --box 1,2,3", "--box: a box has 4 numbers or 8"),
        ("lights-out b.png --box 0,0,9000,90", "must lie within the picture"),
        ("lights-out b.png --box 200,200,100,100", "not a width and height"),
        ("lights-out b.png --box 0,0,x,100", "must be a whole number"),
        ("lights-out cut.png", "damaged or cut short"),
        ("lights-out vast.png", "the limit is 50 megapixels"),
        ("lights-out film.gif", "animation"),
        ("lights-out b.tiff", "save it as PNG or JPEG"),
        ("b.png", "only a board can be a picture"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, folder, args, cause):
    picture = corner().picture
    picture.save("b.tiff")
    picture.save("film.gif", save_all=True, append_images=[ImageOps.invert(picture)])
    (folder / "cut.png").write_bytes((folder / "b.png").read_bytes()[:900])
    if "vast" in args:
        Image.new("1", (7100, 7100)).save("vast.png")
    done = run("solve", *args.split())
    assert (done.exit_code, done.stdout) == (2, "") and cause in done.stderr


def test_the_white_cells_of_flip_game_are_w():
    screenshot(CORNER[:4, :4], seed=GOLD_ON_SLATE).picture.save("b.png")
    (board,) = flipkit.read_boards(flipkit.load("flip-game"), "b.png")
    assert str(board).split() == ["wwbb", "wbbb", "bbbb", "bbbb"]
