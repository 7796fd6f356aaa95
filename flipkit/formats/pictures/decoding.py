"""Picture files and CSS colours, by way of Pillow."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageColor, PngImagePlugin

from flipkit.model.errors import Place, PuzzleError, quote, suggest
from flipkit.model.layout import Array

FORMATS = "PNG", "JPEG", "WEBP", "GIF", "BMP"
MOST_PIXELS = 50_000_000
MOST_TEXT = 64 * 2**20  # bytes in one of a PNG's notes. Pillow's own limit of 1 MB is less than some editors write
BACKDROP = "gray"  # behind what is transparent, so that both white and black show
UPRIGHT = {  # for each orientation that EXIF numbers
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def decoded(file: IO[bytes], place: Place) -> Image.Image:
    """The picture, turned upright as its camera noted."""
    with _refusing_damage(place), _allowing_long_notes():
        picture = Image.open(file, formats=FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if picture.format != "MPO" and getattr(picture, "is_animated", False):  # MPO is a JPEG with its previews
            raise PuzzleError("this picture is an animation; save the frame that shows the board by itself", place)
        picture.load()
        return _upright(picture)


def _upright(picture: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the EXIF block back, which fails if any tag in it is mistyped."""
    try:
        turn = UPRIGHT[picture.getexif()[ExifTags.Base.Orientation]]
    except Exception:  # there is none, or the block is damaged, and then viewers show the picture as it is stored
        return picture
    return picture.transpose(turn)


@contextmanager
def _allowing_long_notes() -> Iterator[None]:
    before, PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_CHUNK, MOST_TEXT
    try:
        yield
    finally:
        PngImagePlugin.MAX_TEXT_CHUNK = before


@contextmanager
def _refusing_damage(place: Place) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of sizes, which are checked here, and of faulty metadata
            yield
    except PuzzleError:
        raise
    except Image.DecompressionBombError:
        limit = f"the limit is {MOST_PIXELS // 10**6} megapixels"
        raise PuzzleError(f"the picture is too large: {limit}; crop it to the board", place) from None
    except Exception:  # Pillow's decoders raise errors of many kinds
        raise PuzzleError("this picture is damaged or cut short; save it again", place) from None


def shrunk(picture: Image.Image, side: int) -> Array:
    """The picture's pixels by row, column and channel, with no more than `side` along either side."""
    if picture.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to 8
        picture = picture.point(lambda grey: grey / 256)
    if picture.mode != "RGB" or picture.has_transparency_data:
        picture = picture.convert("RGBA")
    picture = picture.reduce(max(1, max(picture.size) // side))
    picture.thumbnail((side, side), Image.Resampling.BOX)
    backdrop = Image.new("RGBA", picture.size, BACKDROP)
    return np.asarray(Image.alpha_composite(backdrop, picture.convert("RGBA")))[:, :, :3]


def rgb_of(colour: object) -> tuple[int, ...]:
    """The red, green and blue of a CSS colour."""
    try:
        return ImageColor.getrgb(str(colour).strip())[:3]
    except ValueError:
        guess = suggest(colour, ImageColor.colormap)
        mend = guess if guess.endswith("?") else "write a CSS name such as navy, or digits such as #ffd800"
        raise PuzzleError(f"{quote(colour)} is no colour; {mend}", colour) from None
