"""Says which state each group of cells shows, and whether that is sure."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from flipkit.formats.pictures.colours import LEAST_GAP, MOST_GAIN, brightness, distances, misfits
from flipkit.formats.pictures.grouping import SLIGHT, SMALL, centres_of
from flipkit.formats.pictures.looks import MIDDLE, Looks, change_from
from flipkit.formats.pictures.raster import symmetric
from flipkit.model.layout import Array

LEAST_COLOURFULNESS = 48  # by which a lit cell's channels spread further than an unlit one's, and twice as far
FAR_BETTER = 2  # one colour fits far better than another if it is so many times closer
MOST_SHADE = 0.55  # the share of the gap between two given colours by which a shade may change one of them
LEAST_AGREEMENT = 0.4  # the cosine between the change from one group to another, and that between their colours
LAMP_AGREEMENT = 0.9  # the same, between a mark on a cell and the change to a state that no cell seems to show


class Names(NamedTuple):
    states: list[int]  # for each group; a guess, unless it is sure
    are_sure: bool


def named_by_light(looks: Looks, groups: Array, states: int, zero_is_lit: bool) -> Names:
    """With no colours given: the brighter of two states is lit if it is also the more colourful, or if the rules say.

    Brightness alone is no guide, since a light theme's unlit cells are nearly white.
    """
    centres = centres_of(looks.faces, groups)
    if not states == len(centres) == 2:
        return Names(list(range(len(centres))), False)
    dark, bright = brightness(centres)
    if zero_is_lit:
        return Names([1, 0], bool(bright > max(MOST_GAIN * dark, dark + LEAST_COLOURFULNESS)))
    of_dark, of_bright = np.ptp(centres, axis=1)
    is_sure = bright > dark + LEAST_GAP / 2 and of_bright > max(2 * of_dark, of_dark + LEAST_COLOURFULNESS)
    return Names([1, 0] if of_dark > of_bright + LEAST_COLOURFULNESS else [0, 1], bool(is_sure))


def named_by_colours(looks: Looks, groups: Array, colours: Array) -> Names:
    """Each group takes a colour of its own, at the least total distance.

    A user may give the colour of a cell's face or that of its whole middle, so the closer of those two views is used.
    """
    faces, middles = centres_of(looks.faces, groups), centres_of(looks.middles, groups)
    matchings = [(view, _cheapest_matching(distances(view, colours) ** 2)) for view in (faces, middles)]
    centres, states = min(matchings, key=lambda matching: np.linalg.norm(matching[0] - colours[matching[1]]))
    own, absent = colours[states], np.delete(colours, states, axis=0)
    to_each = np.minimum(distances(faces, colours), distances(middles, colours))
    to_own, to_nearest = to_each[np.arange(len(own)), states], to_each.min(axis=1)
    is_nearest = distances(centres, colours).argmin(axis=1) == states
    pairs = map(list, combinations(range(len(own)), 2))
    is_sure = (
        (to_own <= FAR_BETTER * to_nearest + 2 * LEAST_GAP).all()
        and is_nearest[np.bincount(groups) == 1].all()  # or else that lone cell may be under a hover
        and (FAR_BETTER * misfits(centres, own).diagonal()[:, None] < misfits(centres, absent)).all()
        and all(_differ_alike(faces[pair], middles[pair], own[pair]) for pair in pairs)
        and not any(_may_be_a_lamp(mark, absent - own[groups[cell]]) for cell, mark in looks.pointers.items())
        and (len(own) > 1 or _is_plainly(own[0], looks, absent))
    )
    return Names(states, bool(is_sure))


def _differ_alike(faces: Array, middles: Array, colours: Array) -> bool:
    """Whether two groups differ as their two given colours do: in the same direction, and not by far less."""
    of_faces, of_middles, given = (pair[1] - pair[0] for pair in (faces, middles, colours))
    gap = np.linalg.norm(of_faces)
    if np.linalg.norm(faces - colours, axis=1).max() < SLIGHT * gap:
        return True
    agree = all(_cosine(change, given) > LEAST_AGREEMENT for change in (of_faces, of_middles))
    return bool(agree and gap > SMALL * np.linalg.norm(given))


def _may_be_a_lamp(mark: Array, changes: Array) -> bool:
    """Whether what was taken for a pointer changes its cell's colour as an absent state would."""
    return any(_cosine(mark, np.outer((mark @ change).clip(0), change)) > LAMP_AGREEMENT for change in changes)


def _is_plainly(colour: Array, looks: Looks, absent: Array) -> bool:
    """Where all cells look alike, nothing shows which part is the face. So no part may speak for another state."""
    tiles = symmetric(looks.tiles)
    typical = np.median(tiles, axis=0)
    samples = typical[:, MIDDLE, MIDDLE].reshape(3, -1).T
    is_one_colour = (misfits(samples, colour[None]) < misfits(samples, absent)).all()
    light = (looks.middles.sum(axis=1) + 1) / (samples.mean(axis=0).sum() + 1)
    rims = change_from(tiles / light[:, None, None, None], typical).mean(axis=(2, 3))
    rims[list(looks.pointers)] = 0
    gap = distances(colour[None], absent).min()
    deepest_shade = np.linalg.norm(np.ptp(looks.faces, axis=0))
    are_alike = np.linalg.norm(rims, axis=1).max() < SLIGHT * gap and deepest_shade < MOST_SHADE * gap
    return bool(is_one_colour and are_alike)


def _cosine(first: Array, second: Array) -> float:
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))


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
