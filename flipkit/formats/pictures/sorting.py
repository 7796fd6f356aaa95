"""Sorts the cells of a board into groups by their look, and says which state each group shows.

A cell's **look** is the mean colour of its middle, and how much the brightness varies there, across and down. Cells in
one state have nearly the same look, so k-means finds the groups. Some states may not appear, so the number of groups is
the greatest at which they still stand clear of each other. Given colours only name the groups, and can be rough.
"""

from typing import NamedTuple

import numpy as np

from flipkit.formats.pictures.raster import SAMPLES, Box, Raster
from flipkit.model.layout import Array

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])  # of sRGB's red, green and blue
GAMMA = 2.2  # sRGB's values, raised to this, are in proportion to light
MIDDLE = slice(SAMPLES // 6, -SAMPLES // 6)
MOST_GROUPS = 16
STARTS, ROUNDS = 8, 8  # of k-means
LEAST_GAP = 8  # between two groups' looks, whose parts run from 0 to 255
LEAST_CLEARANCE = 4  # that gap over the scatter within groups. Cutting a smooth change of light in two gives 3.5
LEAST_GAP_SHARE = 0.3  # that gap over the widest. Less is a shade of one state, such as the cell under the pointer
DOUBT = 0.45  # a cell is doubtful if its own group's look is further than this share of the way to the next


class Sorted(NamedTuple):
    groups: Array  # for each cell, its group
    colours: Array  # for each group: red, green and blue
    states: list[int]  # for each group
    doubtful: list[int]  # cells


def sort_cells(pixels: Array, box: Box, is_cell: Array, states: int, colours: Array | None) -> Sorted:
    """With a colour for each state, each group takes the state that suits it. Without, states go from dark to light."""
    looks = _looks(pixels, box, is_cell)
    for count in range(min(states, len(np.unique(looks, axis=0)), MOST_GROUPS), 0, -1):
        groups, centres = _k_means(looks, count)
        if len(centres) == 1 or _are_distinct(looks - centres[groups], centres, colours):
            break
    distances = _distances(looks, centres)
    own, *others = np.sort(distances, axis=1).T
    is_doubtful = own > DOUBT * others[0] if others else own > LEAST_CLEARANCE * LEAST_GAP
    if colours is None:
        shown = list(range(len(centres)))
    else:
        misfits = _distances(centres[:, :3], colours)
        shown = _cheapest_matching(misfits**2)
        # A lone cell may be one with a pointer over it, if its colour says nothing for the state that it was given.
        is_doubtful |= ((np.bincount(groups) == 1) & (misfits.argmin(axis=1) != shown))[groups]
    return Sorted(groups, centres[:, :3].round().astype(int), shown, np.flatnonzero(is_doubtful).tolist())


def _looks(pixels: Array, box: Box, is_cell: Array) -> Array:
    tiles = Raster(pixels.transpose(2, 0, 1)).tiles(box, is_cell.shape, *map(np.arange, is_cell.shape))
    middles = tiles[is_cell][:, :, MIDDLE, MIDDLE]
    brightness = np.einsum("tcyx,c->tyx", middles, LUMINANCE)
    spreads = [brightness.mean(axis=axis).std(axis=1) for axis in (1, 2)]
    return np.column_stack([middles.mean(axis=(2, 3)), *spreads]).round().clip(0)


def _k_means(looks: Array, count: int) -> tuple[Array, Array]:
    """Each look's group, and the groups' median looks from dark to light: the best of a few seeded k-means++ starts."""
    rng = np.random.default_rng(0)
    tries = []
    for _ in range(STARTS):
        centres = looks[rng.integers(len(looks), size=1)]
        while len(centres) < count:
            weights = _distances(looks, centres).min(axis=1) ** 2
            centres = np.vstack([centres, looks[rng.choice(len(looks), p=weights / weights.sum())]])
        for _ in range(ROUNDS):
            groups = _distances(looks, centres).argmin(axis=1)
            centres = np.array([looks[groups == group].mean(axis=0) for group in np.unique(groups)])
        tries.append(centres)
    best = min(tries, key=lambda centres: (_distances(looks, centres).min(axis=1) ** 2).sum())
    dark_to_light = best[np.argsort(best[:, :3] ** GAMMA @ LUMINANCE)]
    _, groups = np.unique(_distances(looks, dark_to_light).argmin(axis=1), return_inverse=True)
    return groups, np.array([np.median(looks[groups == group], axis=0) for group in range(groups.max() + 1)])


def _are_distinct(offsets: Array, centres: Array, colours: Array | None) -> bool:
    """Whether groups are different states: each is nearest to a colour of its own, or they stand well apart."""
    gaps = _distances(centres, centres)[np.triu_indices(len(centres), 1)]
    scatter = np.linalg.norm(offsets, axis=1).mean()
    stand_apart = gaps.min() > LEAST_CLEARANCE * scatter and gaps.min() > LEAST_GAP_SHARE * gaps.max()
    have_own_colours = colours is not None and len(set(_distances(centres[:, :3], colours).argmin(1))) == len(centres)
    return bool(gaps.min() >= LEAST_GAP and (stand_apart or have_own_colours))


def _cheapest_matching(costs: Array) -> list[int]:
    """A different column for each row, at the least total cost."""
    nearest: list[int] = costs.argmin(axis=1).tolist()
    if len(set(nearest)) == len(nearest):
        return nearest
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from((~row, column, round(cost)) for (row, column), cost in np.ndenumerate(costs))
    columns = {~min(pair): max(pair) for pair in nx.min_weight_matching(graph)}
    return [columns[row] for row in range(len(costs))]


def _distances(points: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(points[:, None] - others, axis=2))
