"""Made-up screenshots of boards, in many styles, with the board and box that each was drawn from."""

import io
import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

FINENESS = 2  # drawn this much larger and then shrunk, which smooths the edges

# Each has a background, and then a colour for each state.
PALETTES = [
    ("#607080", "#202830", "#ffd040", "#d03030", "#30b060"),
    ("#fafafa", "#dedede", "#3584e4", "#e66100", "#26a269"),
    ("#222222", "#161616", "#ba5775", "#317bb1", "#d3baff"),
    ("#000020", "#2828a0", "#c8c8d8", "#20a020", "#e02020"),
    ("#d9c9a3", "#5a4632", "#ffffff", "#c04000", "#0070c0"),
    ("#101010", "#0a4a0a", "#30f030", "#f03030", "#f0f030"),
]
GOLD_ON_SLATE = 2  # a seed that gives the first palette


def inset(box, share):
    left, top, right, bottom = box
    x, y = share * (right - left), share * (bottom - top)
    return [left + x, top + y, right - x, bottom - y]


def tiles(pen, box, state, colour):
    pen.rounded_rectangle(inset(box, 0.05), (box[2] - box[0]) / 8, colour)


def ruled(pen, box, state, colour):
    pen.rectangle(box, colour, "#777", FINENESS)


def flat(pen, box, state, colour):
    pen.rectangle(box, colour)


def bevelled(pen, box, state, colour):
    left, top, right, bottom = box
    pen.rectangle(box, "#444")
    pen.polygon([(left, bottom), (left, top), (right, top)], "#ccc")
    pen.rectangle(inset(box, 0.08), colour)


def discs(pen, box, state, colour):
    pen.ellipse(inset(box, 0.12), colour, "#888", FINENESS)


def lamps(pen, box, state, colour):
    pen.ellipse(inset(box, 0.2), colour)
    pen.ellipse(inset(box, 0.36), "white")


def swelling(pen, box, state, colour):
    pen.rounded_rectangle(inset(box, 0.02 if state else 0.12), (box[2] - box[0]) / 10, colour)


def ticked(pen, box, state, colour):
    pen.rectangle(inset(box, 0.25), "white", "#555", FINENESS)
    left, top, right, bottom = inset(box, 0.32)
    if state:
        tick = [(left, (top + bottom) / 2), ((2 * left + right) / 3, bottom), (right, top)]
        pen.line(tick, "black", round((right - left) / 4))


def handles(pen, box, state, colour):
    left, top, right, bottom = box
    x, y = (0.42, 0.15) if state else (0.15, 0.42)
    x, y = x * (right - left), y * (bottom - top)
    pen.ellipse(inset(box, 0.08), "#999")
    pen.rectangle([left + x, top + y, right - x, bottom - y], colour)


def numbered(pen, box, state, colour):
    tiles(pen, box, state, colour)
    left, top, right, bottom = box
    middle, number = ((left + right) / 2, (top + bottom) / 2), str(int(left * 7 + top * 3) % 30)
    pen.text(middle, number, "#888", anchor="mm", font_size=(bottom - top) / 3)


STYLES = [tiles, ruled, flat, bevelled, discs, lamps, swelling, ticked, handles, numbered]


class Screenshot(NamedTuple):
    picture: Image.Image
    box: tuple[int, int, int, int]
    colours: list[str]


def screenshot(board, style=tiles, seed=0):
    """A game's window on a phone or a desktop. `board` is an array of states, with -1 at each hole."""
    rng = random.Random(seed)
    background, *colours = rng.choice(PALETTES)
    rows, columns = np.shape(board)
    width, height = rng.choice([(400, 800), (640, 480), (960, 540), (500, 560)])
    room = min(width / columns, 0.8 * height / rows)
    across = max(rng.uniform(0.45, 0.98) * room, min(room, 14))
    down = across * rng.choice([1, 1, 1, 0.85])
    left, top = rng.uniform(0, width - across * columns), rng.uniform(0.1 * height, 0.9 * height - down * rows)
    picture = Image.new("RGB", (width * FINENESS, height * FINENESS), background)
    pen = ImageDraw.Draw(picture)
    _furnish(pen, *picture.size, rng)
    for (row, column), state in np.ndenumerate(board):
        x, y = left + column * across, top + row * down
        if state >= 0:
            style(pen, [FINENESS * side for side in (x, y, x + across, y + down)], state, colours[state])
    box = tuple(map(round, (left, top, left + across * columns, top + down * rows)))
    return Screenshot(picture.reduce(FINENESS), box, ["white", "gray"] if style is ticked else colours)


def _furnish(pen, width, height, rng):
    """A title above the board, and a row of buttons below it."""
    pen.text((width / 20, height / 50), f"Level {rng.randrange(99)}   Moves 0", "#999", font_size=height / 20)
    count = rng.randint(2, 5)
    for button in range(count):
        box = [width * (button + 0.1) / count, 0.92 * height, width * (button + 0.9) / count, 0.98 * height]
        pen.rounded_rectangle(box, 10, "#889", "#ccc")


def with_pointer(shot, rows, columns, row, column):
    """The picture with a mouse pointer on one cell."""
    left, top, right, bottom = shot.box
    side = (right - left) / columns
    x, y = left + (column + 0.4) * side, top + (row + 0.35) * (bottom - top) / rows
    picture = shot.picture.copy()
    arrow = [(x, y), (x, y + 0.45 * side), (x + 0.3 * side, y + 0.32 * side)]
    ImageDraw.Draw(picture).polygon(arrow, "white", "black")
    return picture


def photographed(picture, seed=0):
    """The picture a little askew, blurred, unevenly lit, grainy and compressed."""
    rng = np.random.default_rng(seed)
    picture = picture.rotate(rng.uniform(-1.5, 1.5), Image.Resampling.BILINEAR).filter(ImageFilter.GaussianBlur(1))
    pixels = np.asarray(picture) * np.linspace(0.75, 1.05, picture.width)[:, None]
    pixels += rng.normal(0, 4, pixels.shape)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=70)
    return Image.open(file)


def tilted(shot):
    """The board as a camera sees it from one side, and its corners there, clockwise from the top left."""
    left, top, right, bottom = shot.box
    corners = np.array([[90, 60], [420, 120], [400, 380], [50, 450]])
    equations = [
        equation
        for (x, y), (u, v) in zip(corners, [(left, top), (right, top), (right, bottom), (left, bottom)], strict=True)
        for equation in ([x, y, 1, 0, 0, 0, -u * x, -u * y, u], [0, 0, 0, x, y, 1, -v * x, -v * y, v])
    ]
    camera = np.linalg.solve(np.array(equations)[:, :8], np.array(equations)[:, 8])
    return shot.picture.transform((500, 500), Image.Transform.PERSPECTIVE, camera, Image.Resampling.BILINEAR), corners


def png(given):
    """The bytes of a picture, or of a board's picture in gold on slate."""
    picture = given if isinstance(given, Image.Image) else screenshot(given, seed=GOLD_ON_SLATE).picture
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
