"""An array of pixels that can be cut into tiles of any size."""

from typing import NamedTuple

import numpy as np

from flipkit.model.layout import Array

SAMPLES = 12  # along each side of a tile


class Box(NamedTuple):
    """A rectangle, in pixels from the picture's top left corner."""

    left: float
    top: float
    right: float
    bottom: float


class Raster:
    """Layers of pixels, kept as a summed-area table: the mean of any rectangle then takes four look-ups."""

    def __init__(self, layers: Array) -> None:
        """`layers` is indexed by layer, row and column."""
        _, self.height, self.width = layers.shape
        self._sums = np.pad(layers, ((0, 0), (1, 0), (1, 0))).cumsum(1, dtype=float).cumsum(2).reshape(len(layers), -1)

    def resampled(self, box: Box, rows: int, columns: int) -> Array:
        """The box as so many rows and columns of means."""
        return self._means(np.linspace(box.top, box.bottom, rows + 1), np.linspace(box.left, box.right, columns + 1))

    def tiles(self, box: Box, shape: tuple[int, ...], rows: Array, columns: Array) -> Array:
        """The tiles in these rows and columns of the box, which has `shape` of them. Row -1 is the one above the box.

        They are indexed by row and column, by layer, and by sample down and across.
        """
        within = np.arange(SAMPLES + 1) / SAMPLES
        ys = box.top + (rows[:, None] + within).ravel() * (box.bottom - box.top) / shape[0]
        xs = box.left + (columns[:, None] + within).ravel() * (box.right - box.left) / shape[1]
        # Each tile is followed by a sample of the gap before the next, which is dropped.
        means = self._means(np.append(ys, ys[-1]), np.append(xs, xs[-1]))
        tiles = means.reshape(-1, len(rows), SAMPLES + 1, len(columns), SAMPLES + 1).transpose(1, 3, 0, 2, 4)
        return tiles[..., :-1, :-1]

    def _means(self, ys: Array, xs: Array) -> Array:
        """The mean of each rectangle between these cuts. What lies outside the picture repeats the picture's rim."""
        ys, xs = _inside(ys, self.height), _inside(xs, self.width)
        above, before = ys.astype(int), xs.astype(int)
        down, across = (ys - above)[:, None], xs - before
        corners = above[:, None] * (self.width + 1) + before

        def along_row(places: Array) -> Array:
            return np.asarray(self._sums.take(places, 1) * (1 - across) + self._sums.take(places + 1, 1) * across)

        sums = along_row(corners) * (1 - down) + along_row(corners + self.width + 1) * down
        areas = np.outer(np.diff(ys), np.diff(xs))
        return np.asarray(np.diff(np.diff(sums, axis=1), axis=2) / areas, np.float32)


def symmetric(tiles: Array) -> Array:
    """Each tile averaged with its mirror images."""
    tiles = tiles + tiles[..., ::-1]
    return np.asarray((tiles + tiles[..., ::-1, :]) / 4)


def _inside(cuts: Array, length: int) -> Array:
    """The cuts moved to within 0 to `length`, and each a sliver beyond the last, so that no part is empty."""
    slivers = np.arange(len(cuts) + 1) * min(1e-3, 0.25 / len(cuts))
    return np.asarray(cuts.clip(0, length - slivers[-1]) + slivers[:-1])
