"""Measures how well a box, cut into a tile for each cell, lies over a board.

Whatever their states, the cells of a board have much the same outline. So the picture is reduced to its edges, and a
good box is one whose tiles of edges are alike.
"""

from collections.abc import Callable

import numpy as np

from flipkit.formats.pictures.raster import SAMPLES, Box, Raster, symmetric
from flipkit.model.layout import Array

COARSE = 8  # samples along each side of a tile, while every offset is tried
FAINT_EDGE = 0.002  # added to the variance of edges, so that a blank area is like nothing
FAINT_COLOUR = 30.0  # added to the variance of colours, so that cells that are all alike count as centred
MOST_LINES = 7  # rows, and columns, whose tiles are compared. They are spread evenly, from the first to the last

RIGHT, DOWN, WIDER, TALLER = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [-1, 0, 1, 0], [0, -1, 0, 1]])


class Scene:
    """A picture's colours and edges."""

    def __init__(self, pixels: Array, without: Box | None = None) -> None:
        """The edges within the box `without` are left out."""
        colours = pixels.transpose(2, 0, 1).astype(np.float32, order="C")
        changes = [abs(np.gradient(colours, axis=axis)).max(axis=0) for axis in (2, 1)]
        # A layer for changes across, and one for changes down. The logarithm lets a faint outline count too.
        self.edges = np.log1p(np.stack(changes) / 2)
        if without:
            left, top, right, bottom = np.round(without).clip(0).astype(int)
            self.edges[:, top:bottom, left:right] = 0
        self.edge_raster, self.colour_raster = Raster(self.edges), Raster(colours)


class Tiling:
    """A scene, and the arrangement of a board's cells. `is_cell` has its rows and columns, with False at holes."""

    def __init__(self, scene: Scene, is_cell: Array) -> None:
        self.scene = scene
        self.shape = self.rows, self.columns = is_cell.shape
        self._lines = [np.linspace(0, count - 1, min(count, MOST_LINES)).round().astype(int) for count in self.shape]
        if not is_cell[np.ix_(*self._lines)].any():
            self._lines = list(map(np.arange, self.shape))
        self.is_cell = is_cell[np.ix_(*self._lines)]  # for the tiles that are compared

    def pitch(self, box: Box) -> tuple[float, float]:
        """The distance from one cell to the next, across and down."""
        return (box.right - box.left) / self.columns, (box.bottom - box.top) / self.rows

    def best_move(self, box: Box, directions: list[Array], amounts: Array, score: Callable[[Box], float]) -> Box:
        """The box moved in each direction in turn, by the number of cells among `amounts` that scores best."""
        for direction in directions:
            step = direction * np.tile(self.pitch(box), 2)
            box = max([Box(*(box + amount * step)) for amount in sorted(amounts, key=abs)], key=score)
        return box

    def adjusted(self, box: Box) -> Box:
        """A box that is nearly right, moved by a small part of a cell to where it fits best."""
        box = self.best_move(box, [WIDER, TALLER], np.arange(-2, 3) / 12, self.likeness)
        return self.best_move(box, [RIGHT, DOWN, WIDER, TALLER], np.arange(-2, 3) / 24, self.likeness)

    def likeness(self, box: Box) -> float:
        """From 0 to 1: the share of the tiles' edges that one symmetric outline explains."""
        outlines = self._outlines(box, self._lines)[self.is_cell]
        explained = (symmetric(outlines.mean(axis=0)) ** 2).mean(axis=(1, 2))
        return float(np.sqrt(np.prod(explained / ((outlines**2).mean(axis=(0, 2, 3)) + FAINT_EDGE))))

    def centring(self, box: Box) -> float:
        """From 0 to 1: it is low if tiles differ in lopsided ways, as they do when each holds parts of two cells."""
        colours = self.scene.colour_raster.tiles(box, self.shape, *self._lines)[self.is_cell]
        colours -= colours.mean(axis=0)
        return float(((symmetric(colours) ** 2).mean() + FAINT_COLOUR) / ((colours**2).mean() + FAINT_COLOUR))

    def repetition(self, box: Box, times: int) -> float:
        """Up to 1: how well the mean outline repeats so many times within a tile, both across and down."""
        outline = self._outlines(box, self._lines)[self.is_cell].mean(axis=0)
        matches = [(outline * np.roll(outline, SAMPLES // times, axis)).mean() for axis in (1, 2)]
        return float(min(matches) / ((outline**2).mean() + FAINT_EDGE))

    def twinning(self, box: Box) -> Array:
        """From 0 to 1, for each compared tile and those in a ring around the box: how like the likest cell it is.

        A cell has such a twin even where each state has its own outline. A blank tile or a label has none. Twins are
        not sought in the tile's own row or column, since tiles along a frame are alike too.
        """
        tiles = self._outlines(box, [np.r_[-1, lines, lines[-1] + 1] for lines in self._lines])
        vectors = tiles.reshape(tiles.shape[0] * tiles.shape[1], 2, -1).swapaxes(0, 1)  # by layer, and then by tile
        vectors = vectors / np.sqrt((vectors**2 + FAINT_EDGE).sum(axis=2, keepdims=True))
        cells = np.flatnonzero(np.pad(self.is_cell, 1))
        cosines = np.sqrt((vectors @ vectors[:, cells].swapaxes(1, 2)).clip(0).prod(axis=0))
        for lines, count in zip(np.indices(tiles.shape[:2]).reshape(2, -1), self.shape, strict=True):
            if count > 1:
                cosines[lines[:, None] == lines[cells]] = 0
        return np.asarray(cosines.max(axis=1).reshape(tiles.shape[:2]))

    def best_offset(self, across: float, down: float) -> tuple[float, Box]:
        """The best box of this pitch, after its score. That is `likeness` at all offsets at once, without symmetry."""
        raster, rows, columns = self.scene.edge_raster, self.rows, self.columns
        x_step, y_step = across / COARSE, down / COARSE
        wide, high = int(raster.width / x_step) + COARSE, int(raster.height / y_step) + COARSE
        whole = Box(-across / 2, -down / 2, wide * x_step - across / 2, high * y_step - down / 2)
        edges = raster.resampled(whole, high, wide)
        mean_tile = _comb(edges, rows, columns, COARSE)
        line_means = _comb(mean_tile[0], 1, COARSE), _comb(mean_tile[1], COARSE, 1)
        stripes = np.stack([_comb(line_means[0] ** 2, COARSE, 1), _comb(line_means[1] ** 2, 1, COARSE)])
        explained = _comb(mean_tile**2, COARSE, COARSE) - stripes
        variance = _comb(_comb(edges**2, rows, columns, COARSE), COARSE, COARSE) - stripes
        likeness = (explained / (variance + FAINT_EDGE)).clip(0).prod(axis=0) ** 0.5
        y, x = np.unravel_index(likeness.argmax(), likeness.shape)
        left, top = whole.left + x * x_step, whole.top + y * y_step
        return float(likeness[y, x]), Box(left, top, left + across * columns, top + down * rows)

    def _outlines(self, box: Box, lines: list[Array]) -> Array:
        """The tiles of edges, less the mean of each line of samples. That leaves little of stripes, such as text."""
        edges = self.scene.edge_raster.tiles(box, self.shape, *lines)
        edges[:, :, 0] -= edges[:, :, 0].mean(axis=3, keepdims=True)
        edges[:, :, 1] -= edges[:, :, 1].mean(axis=2, keepdims=True)
        return edges


def _comb(samples: Array, rows: int, columns: int, spacing: int = 1) -> Array:
    """At each place, the mean of the lattice of so many rows and columns of samples that starts there."""
    high, wide = samples.shape[-2] - (rows - 1) * spacing, samples.shape[-1] - (columns - 1) * spacing
    down = np.asarray(sum(samples[..., y : y + high, :] for y in range(0, rows * spacing, spacing)))
    return np.asarray(sum(down[..., x : x + wide] for x in range(0, columns * spacing, spacing)) / (rows * columns))
