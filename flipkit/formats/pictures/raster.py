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
        """The box as so many rows and columns of means. What lies outside the picture repeats the picture's rim."""
        ys, xs = _cuts(box.top, box.bottom, rows, self.height), _cuts(box.left, box.right, columns, self.width)
        above, before = ys.astype(int), xs.astype(int)
        down, across = (ys - above)[:, None], xs - before
        corners = above[:, None] * (self.width + 1) + before

        def along_row(places: Array) -> Array:
            return np.asarray(self._sums.take(places, 1) * (1 - across) + self._sums.take(places + 1, 1) * across)

        sums = along_row(corners) * (1 - down) + along_row(corners + self.width + 1) * down
        areas = np.outer(np.diff(ys), np.diff(xs))
        return np.asarray(np.diff(np.diff(sums, axis=1), axis=2) / areas, np.float32)

    def tiles(self, box: Box, rows: int, columns: int) -> Array:
        """The box cut into tiles, indexed by their row and column, by layer, and by sample down and across."""
        samples = self.resampled(box, rows * SAMPLES, columns * SAMPLES)
        return samples.reshape(-1, rows, SAMPLES, columns, SAMPLES).transpose(1, 3, 0, 2, 4)


def _cuts(start: float, end: float, parts: int, length: int) -> Array:
    """The ends of so many equal parts. Each part outside 0 to `length` becomes a sliver just inside."""
    slivers = np.arange(parts + 1) / 256
    return np.asarray(np.linspace(start, end, parts + 1).clip(slivers, length - slivers[::-1] - 1 / 256))
