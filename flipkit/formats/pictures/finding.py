"""Finds a board in a picture, knowing only how its cells are arranged.

Cells repeat at one distance, the **pitch**, which shows as peaks in the autocorrelation of the picture's edges. Each
likely pitch is tried at every offset. The best few boxes are then nudged until the cells are centred in their tiles.
"""

from functools import partial
from itertools import product

import numpy as np

from flipkit.formats.pictures.raster import Box
from flipkit.formats.pictures.tiling import DOWN, RIGHT, Scene, Tiling
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import Array

LEAST_PITCH = 6  # pixels
LEAST_SHARE = 0.05  # the board's side over the picture's
MOST_ASPECT = 1.8  # a cell's longer side over its shorter
PITCHES = 6  # tried along each axis, at most
SURE_COUNT = 48  # with so many cells in a line, the strongest pitch is the right one. Fewer cells need more tries
FINALISTS = 5  # boxes that are nudged
LEAST_LIKENESS, LEAST_TWINNING = 0.2, 0.55  # noise, text, and boxes of a wrong pitch stay below these
SURELY_CELLS, SURELY_BLANK = 0.85, 0.55  # the twinning of a line of tiles, over that of a typical cell
PLAIN_LIKENESS = 0.5  # a second box with so much is a board, however good the first is
AS_GOOD = 0.8  # with less, it is one if it has this share of the first box's


def find_board(pixels: Array, is_cell: Array) -> Box:
    """Where the board is. If it is not found, the PuzzleError gives only the cause, and the caller adds the remedy."""
    size = "x".join(map(str, is_cell.shape))
    tiling = Tiling(Scene(pixels), is_cell) if min(pixels.shape[:2]) >= LEAST_PITCH else None
    if not tiling or not (box := _best_box(tiling, LEAST_LIKENESS)):
        raise PuzzleError(f"no {size} board was found in this picture")
    if other_size := _other_size(tiling, box):
        raise PuzzleError(f"the board in this picture seems {other_size} than the puzzle's {size}")
    rest = Tiling(Scene(pixels, without=box), is_cell)
    if _best_box(rest, max(LEAST_LIKENESS, min(AS_GOOD * tiling.likeness(box), PLAIN_LIKENESS))):
        raise PuzzleError(f"this picture seems to hold more than one {size} board")
    return box


def _best_box(tiling: Tiling, least_likeness: float) -> Box | None:
    boxes = [_nudged(tiling, box) for box in _finalists(tiling, least_likeness / 2)]
    box = max(boxes, key=partial(_merit, tiling), default=None)
    return box if box and tiling.likeness(box) >= least_likeness and _twinning(tiling, box) >= LEAST_TWINNING else None


def _finalists(tiling: Tiling, least_score: float) -> list[Box]:
    """The best few boxes, each more than half a cell from the others."""
    placed = [tiling.best_offset(*pitch) for pitch in _pitches(tiling)]
    placed.sort(key=lambda entry: entry[0] * _preference(tiling, entry[1]), reverse=True)
    finalists: list[Box] = []
    for score, box in placed:
        is_new = all(abs(np.subtract(box, other)).max() > min(tiling.pitch(box)) / 2 for other in finalists)
        if is_new and score >= least_score:
            finalists.append(box)
    return finalists[:FINALISTS]


def _pitches(tiling: Tiling) -> list[tuple[float, float]]:
    """The likely pitches, across and down, at which the board would fit in the picture."""
    edges = tiling.scene.edges
    _, height, width = edges.shape
    across, down = _periods(edges[0], tiling.columns), _periods(edges[1].T, tiling.rows)
    squares = [(pitch, pitch) for pitch in across + down]
    oblongs = [(x, y) for x, y in product(across, down) if max(x / y, y / x) <= MOST_ASPECT]
    return [
        (x, y) for x, y in squares + oblongs if x < width / (tiling.columns - 0.5) and y < height / (tiling.rows - 0.5)
    ]


def _periods(edges: Array, count: int) -> list[float]:
    """The likeliest pitches of `count` cells along an array's rows: the autocorrelation peaks at their multiples."""
    length = edges.shape[1]
    spectrum = np.fft.rfft(edges - edges.mean(axis=1, keepdims=True), 2 * length)
    correlation = np.fft.irfft((abs(spectrum) ** 2).sum(axis=0))[:length]
    pitches = np.arange(max(LEAST_PITCH, LEAST_SHARE * length / count), length / (count - 0.5), 0.5 / count)
    multiples = np.arange(1, count)

    def at_multiples(shift: float) -> Array:
        return np.interp(np.outer(pitches, multiples + shift), np.arange(length), correlation)

    peaks = at_multiples(0) - np.mean([at_multiples(shift) for shift in (-0.2, -0.1, 0.1, 0.2)], axis=0)
    strength = peaks @ (count - multiples)  # so many pairs of cells are each multiple apart
    found: list[float] = []
    while len(found) < min(PITCHES, SURE_COUNT / count) and strength.max(initial=0) > 0:
        found.append(float(pitches[strength.argmax()]))
        strength[abs(pitches / found[-1] - 1) < 0.25 / count] = 0
    return found


def _nudged(tiling: Tiling, box: Box) -> Box:
    """Slide the box to centre the cells in its tiles, then by whole cells to cover them all, and then adjust it."""

    def centred(box: Box) -> float:
        return float(tiling.likeness(box) * tiling.centring(box) ** 0.5)

    def covering(box: Box) -> float:
        return tiling.likeness(box) * _twinning(tiling, box) ** 2

    box = tiling.best_move(box, [RIGHT, DOWN], np.arange(-4, 5) / 8, centred)
    box = tiling.best_move(box, [RIGHT, DOWN], np.arange(-1, 2) / 16, centred)
    return tiling.adjusted(tiling.best_move(box, [RIGHT, DOWN], np.arange(-1, 2), covering))


def _merit(tiling: Tiling, box: Box) -> float:
    return float(tiling.likeness(box) * tiling.centring(box) ** 0.5 * _twinning(tiling, box) * _preference(tiling, box))


def _preference(tiling: Tiling, box: Box) -> float:
    """A slight preference for large and square cells."""
    shorter, longer = sorted(tiling.pitch(box))
    return float(shorter**0.5 / longer**0.2)


def _twinning(tiling: Tiling, box: Box) -> float:
    return float(tiling.twinning(box)[1:-1, 1:-1][tiling.is_cell].mean())


def _other_size(tiling: Tiling, box: Box) -> str:
    """The word "larger" if cells go on beyond a side of the box, "smaller" if they stop short of one, or else ""."""
    twinning = tiling.twinning(box)
    is_cell = np.pad(tiling.is_cell, 1)
    typical = np.median(twinning[is_cell])
    for quarter_turns in range(4):
        lines, at_cells = np.rot90(twinning, quarter_turns), np.rot90(is_cell, quarter_turns)
        if not at_cells[1].any():
            continue
        beyond, outermost = lines[:2, at_cells[1]].mean(axis=1)
        # A box that is half a cell out has half of each cell beyond one side, and half within the opposite one.
        opposite = lines[-2, at_cells[-2]].mean() if at_cells[-2].any() else typical
        if beyond > SURELY_CELLS * min(typical, opposite) and opposite >= SURELY_BLANK * typical:
            return "larger"
        if outermost < SURELY_BLANK * typical:
            return "smaller"
    return ""
