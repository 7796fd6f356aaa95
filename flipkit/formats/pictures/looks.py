"""Reduces each cell of a board to one colour, its **look**.

A state may show in all of a cell, or only in a small lamp or a tick. So the look is the colour of the **face**: that
part of the middle in which cells differ most. A mouse pointer would pass for such a part, and is wiped off first.
"""

from typing import NamedTuple

import numpy as np

from flipkit.formats.pictures.raster import SAMPLES, Box, Raster, symmetric
from flipkit.model.layout import Array

MIDDLE = slice(SAMPLES // 6, -SAMPLES // 6)
SLIP = 0.6  # samples by which a cell may lie off the centre of its tile
MOST_TWINS = 200  # cells among which each cell's twin is sought
LEAST_MARK = 48  # by which a pointer changes a colour, where it does so most
LEAST_ODDNESS = 4  # a pointer's cell is so many times further from its twin than most cells are from theirs
MOST_MARKED = 0.45  # the share of a cell's middle that a pointer may cover
MOST_SYMMETRY = 0.8  # the share of a lopsided mark, such as a pointer, that is symmetric. A lamp has more
LEAST_SHOWING = 0.2  # the share of a face that must be well clear of a pointer
LEAST_CHANGE = 6  # if no sample differs more than this from cell to cell, the face is the whole middle


class Looks(NamedTuple):
    """Each array has an entry for each cell."""

    faces: Array  # the look
    middles: Array  # the mean colour of the whole middle, which is what some would call the cell's colour
    tiles: Array  # by channel, and by sample down and across
    places: Array  # row and column
    pointers: dict[int, Array]  # for a cell that had one, the change that it made to each sample under it
    hidden: list[int]  # cells whose face is under a pointer


def looks_of(colours: Raster, box: Box, is_cell: Array) -> Looks:
    tiles = colours.tiles(box, is_cell.shape, *map(np.arange, is_cell.shape))[is_cell]
    middles = tiles[..., MIDDLE, MIDDLE]
    pointers: dict[int, Array] = {}
    wiped: dict[int, Array] = {}
    for cell, twin, mark in _pointers(middles):
        pointers[cell], wiped[cell] = (middles[cell] - middles[twin])[:, mark].T, _neighbourhood(mark).max(axis=0)
        middles[cell][:, wiped[cell]] = middles[twin][:, wiped[cell]]
    face = _face(middles)
    hidden = [cell for cell, area in wiped.items() if (~area[face]).mean() < LEAST_SHOWING]
    faces = middles[:, :, face].mean(axis=2).round().clip(0, 255)
    return Looks(faces, middles.mean(axis=(2, 3)), tiles, np.argwhere(is_cell), pointers, hidden)


def _pointers(middles: Array) -> list[tuple[int, int, Array]]:
    """Each cell with a small and lopsided mark that its **twin**, the likest other cell, lacks; the twin; the mark."""
    vectors = middles.reshape(len(middles), -1).astype(float)
    others = np.unique(np.linspace(0, len(vectors) - 1, MOST_TWINS).astype(int))
    squares = (vectors**2).sum(axis=1)
    apart = squares[:, None] + squares[others] - 2 * vectors @ vectors[others].T
    apart[others, np.arange(len(others))] = np.inf
    twins, oddness = others[apart.argmin(axis=1)], apart.min(axis=1).clip(0) ** 0.5
    found = []
    for cell in np.argsort(-oddness)[:2].tolist():  # a pointer may lie across two cells
        change = change_from(middles[cell], middles[twins[cell]])
        strength = abs(change).max(axis=0)
        mark = strength > 0.3 * strength.max()
        is_odd = strength.max() > LEAST_MARK and oddness[cell] > LEAST_ODDNESS * np.median(oddness)
        if is_odd and is_lopsided(change * mark) and mark.mean() < MOST_MARKED:
            found.append((cell, int(twins[cell]), mark))
    return found


def _face(middles: Array) -> Array:
    """The samples that change most, and in the same way, along the first principal component of the cells' changes."""
    middles = symmetric(middles)
    changes = change_from(middles, np.median(middles, axis=0)).reshape(len(middles), -1)
    component = np.linalg.eigh(changes.T @ changes).eigenvectors[:, -1].reshape(3, -1)
    peak = component[:, (component**2).sum(axis=0).argmax()]
    is_face = (peak @ component >= 0.5 * peak @ peak) | (abs(changes).max() < LEAST_CHANGE)
    return np.asarray(is_face.reshape(middles.shape[2:]))


def is_lopsided(change: Array) -> bool:
    return bool((symmetric(change) ** 2).sum() < MOST_SYMMETRY * (change**2).sum())


def change_from(tiles: Array, other: Array) -> Array:
    """How tiles differ from another, beyond what sliding that one a little would do. No grid is placed exactly."""
    slid = other + SLIP * (_neighbourhood(other) - other)
    return np.asarray(tiles - tiles.clip(slid.min(axis=0), slid.max(axis=0)))


def _neighbourhood(tile: Array) -> Array:
    """The tile, and the tile slid by one sample each way."""
    padded = np.pad(tile, [(0, 0)] * (tile.ndim - 2) + [(1, 1)] * 2, "edge")
    return np.stack(
        [tile, padded[..., 2:, 1:-1], padded[..., :-2, 1:-1], padded[..., 1:-1, 2:], padded[..., 1:-1, :-2]]
    )
