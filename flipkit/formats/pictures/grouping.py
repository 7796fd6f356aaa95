"""Sorts the cells of a board into groups, one for each state that shows, and finds the cells that fit none.

Cells in one state have nearly the same look, so k-means finds the groups. Some states may not appear, so their number
is the greatest at which no state is split in two. A state is split if two groups differ only by noise, or if one is a
shade of the other and lies where a hover, a shadow or a chequered tint could.
"""

from itertools import combinations

import numpy as np

from flipkit.formats.pictures.colours import LEAST_GAP, brightness, distances, misfits, unshaded_distances
from flipkit.formats.pictures.looks import MIDDLE, Looks, change_from, is_lopsided
from flipkit.model.layout import Array

MOST_GROUPS = 16
STARTS, ROUNDS = 8, 8  # of k-means
LEAST_CLEARANCE = 4  # the gap between two clear groups, over the scatter within them
SLIGHT, SMALL = 0.12, 0.25  # shares of the gap between two states
DOUBT = 0.45  # a cell is doubtful if it misfits its own group by more than this share of its misfit to another
BLANK = 0.3  # a tile with less than this share of its group's contrast has no cell in it


def grouped(looks: Looks, states: int, colours: Array | None) -> Array:
    """Each cell's group. Groups are numbered from dark to light."""
    for count in range(min(states, len(np.unique(looks.faces, axis=0)), MOST_GROUPS), 1, -1):
        groups = _k_means(looks.faces, count)
        pairs = combinations(range(groups.max() + 1), 2)
        if not any(_are_one_state(looks, groups, list(pair), colours) for pair in pairs):
            return groups
    return np.zeros(len(looks.faces), int)


def centres_of(values: Array, groups: Array) -> Array:
    """The median of each group's values."""
    return np.array([np.median(values[groups == group], axis=0) for group in range(groups.max() + 1)])


def doubtful_cells(looks: Looks, groups: Array, absent: Array) -> list[int]:
    """The cells that may be of another group, or in a state whose colour, one of `absent`, no group has."""
    to_each = misfits(looks.faces, np.vstack([centres_of(looks.faces, groups), absent]))
    is_own = np.arange(to_each.shape[1]) == groups[:, None]
    is_doubtful = to_each[is_own] > DOUBT * to_each.min(axis=1, where=~is_own, initial=np.inf)
    is_doubtful |= _may_be_strays(looks, groups) | _may_be_absent(looks, groups, absent)
    return sorted({*np.flatnonzero(is_doubtful).tolist(), *looks.hidden})


def strange_cells(looks: Looks, groups: Array, absent: Array) -> list[int]:
    """The cells that clearly show something other than their group's state, or nothing at all."""
    centres = centres_of(looks.faces, groups)
    gaps = np.sort(distances(centres, np.vstack([centres, absent])), axis=1)
    is_strange = np.zeros(len(groups), bool)
    for group, centre in enumerate(centres):
        members = groups == group
        faces, slight = looks.faces[members], max(1.5 * LEAST_GAP, SLIGHT * gaps[group, 1:2].sum())
        unshaded = unshaded_distances(faces, centre[None])[:, 0]
        is_strange[members] = (
            (unshaded > max(slight, LEAST_CLEARANCE * np.median(unshaded)))
            | _in_further_group(faces, looks.places[members], slight)
            | (_are_blank(looks.tiles[members]) & (distances(faces, centre[None])[:, 0] > LEAST_GAP / 2))
        )
    return np.flatnonzero(is_strange).tolist()


def _may_be_absent(looks: Looks, groups: Array, absent: Array) -> Array:
    """The cells that differ from their group by a fair part of the way to an absent colour, and not only in light.

    A veil would explain them, but so would a colour that was given roughly.
    """
    centres, own = centres_of(looks.faces, groups), (np.arange(len(groups)), groups)
    apart, unlit = distances(looks.faces, centres)[own], unshaded_distances(looks.faces, centres, most_veil=0)[own]
    to_absent = distances(centres, absent).min(axis=1, initial=np.inf)[groups]
    return np.asarray((apart > SMALL * to_absent) & (unlit > SMALL * apart))


def _may_be_strays(looks: Looks, groups: Array) -> Array:
    """The cells of a group that differs lopsidedly from the largest, and is a pair, or lies in one row or column.

    Two pointers would make such a group, and so would the background in a box that is half a cell out.
    """
    middles = centres_of(looks.tiles[..., MIDDLE, MIDDLE], groups)
    largest = middles[np.bincount(groups).argmax()]
    is_stray = np.zeros(len(groups), bool)
    for group, middle in enumerate(middles):
        places = looks.places[groups == group]
        is_few = len(places) <= 2 or 0 in np.ptp(places, axis=0)
        is_stray[groups == group] = is_few and is_lopsided(change_from(middle, largest))
    return is_stray


def _are_one_state(looks: Looks, groups: Array, pair: list[int], colours: Array | None) -> bool:
    centres = centres_of(looks.faces, groups)
    gaps = distances(centres, centres)
    gap = gaps[*pair]
    if gap < LEAST_GAP:
        return True
    views = looks.faces, looks.middles
    if colours is not None and any(_have_own_colours(centres_of(view, groups)[pair], colours) for view in views):
        return False
    members = np.isin(groups, pair)
    faces, is_second = looks.faces[members], groups[members] == pair[1]
    between_states = gaps.max() if colours is None else np.sort(distances(colours, colours))[:, 1].min()
    is_noise = gap < SLIGHT * gaps.max() or (gap < SMALL * between_states and not _are_clear(faces, is_second))
    is_shade = unshaded_distances(centres, centres)[*pair] < max(1.5 * LEAST_GAP, SMALL * gap)
    return bool(is_noise or (is_shade and _lie_as_shades(faces, looks.places[members], is_second)))


def _have_own_colours(pair: Array, colours: Array) -> bool:
    """Whether each of two looks is close to a given colour, compared with the gap between them."""
    return bool(distances(pair, colours).min(axis=1).max() < SMALL * np.linalg.norm(pair[0] - pair[1]))


def _are_clear(faces: Array, is_second: Array) -> bool:
    centres = centres_of(faces, is_second.astype(int))
    scatter = np.linalg.norm(faces - centres[is_second.astype(int)], axis=1).mean()
    return bool(np.linalg.norm(centres[0] - centres[1]) > LEAST_CLEARANCE * scatter)


def _lie_as_shades(faces: Array, places: Array, is_second: Array) -> bool:
    """Whether one of two groups is a single cell, or they are chequered, or a straight line parts them."""
    is_lone = min(is_second.sum(), (~is_second).sum()) == 1
    is_chequered = np.ptp((places.sum(axis=1) + is_second) % 2) == 0
    angles = np.radians(np.arange(0, 180, 5))
    return bool(is_lone or is_chequered or _are_parted(faces, is_second, places @ [np.cos(angles), np.sin(angles)]))


def _lie_as_glare(faces: Array, places: Array, is_second: Array) -> bool:
    """Whether a circle parts two groups."""
    centres = np.indices((9, 9)).reshape(2, -1).T / 8 * np.ptp(places, axis=0) + places.min(axis=0)
    return _are_parted(faces, is_second, distances(places, centres))


def _are_parted(faces: Array, is_second: Array, measures: Array) -> bool:
    """Whether in some column of `measures`, which has a row for each cell, one group lies wholly below the other."""
    to_first, to_second = distances(faces, centres_of(faces, is_second.astype(int))).T
    # Cells about half way between the groups lie in the soft edge of a shadow, and may fall on either side.
    measures = np.hstack([measures, -measures])
    first, second = measures[to_first <= to_second / 2], measures[to_second <= to_first / 2]
    return bool((first.max(axis=0, initial=-np.inf) < second.min(axis=0, initial=np.inf) - 1e-6).any())


def _in_further_group(faces: Array, places: Array, slight: float) -> Array:
    """If these cells fall in two clear groups that no shade explains, which are in the smaller."""
    if len(np.unique(faces, axis=0)) > 1:
        halves = _k_means(faces, 2)
        is_second, centres = halves == 1, centres_of(faces, halves)
        is_wide = np.linalg.norm(centres[0] - centres[-1]) > slight
        is_explained = _lie_as_shades(faces, places, is_second) or _lie_as_glare(faces, places, is_second)
        if is_wide and _are_clear(faces, is_second) and not is_explained:
            return np.asarray(halves == np.bincount(halves).argmin())
    return np.zeros(len(faces), bool)


def _are_blank(tiles: Array) -> Array:
    def contrast(tiles: Array) -> Array:
        return np.asarray(tiles.std(axis=(-2, -1)).max(axis=-1))

    return np.asarray(contrast(tiles) < BLANK * contrast(np.median(tiles, axis=0)) - 0.25)


def _k_means(faces: Array, count: int) -> Array:
    """Each look's group, from dark to light: the best of a few seeded k-means++ starts."""
    rng = np.random.default_rng(0)
    tries = []
    for _ in range(STARTS):
        centres = faces[rng.integers(len(faces), size=1)]
        while len(centres) < count:
            weights = distances(faces, centres).min(axis=1).astype(float) ** 2
            centres = np.vstack([centres, faces[rng.choice(len(faces), p=weights / weights.sum())]])
        for _ in range(ROUNDS):
            groups = distances(faces, centres).argmin(axis=1)
            centres = np.array([faces[groups == group].mean(axis=0) for group in np.unique(groups)])
        tries.append(centres)
    best = min(tries, key=lambda centres: (distances(faces, centres).min(axis=1) ** 2).sum())
    dark_to_light = best[np.argsort(brightness(best))]
    return np.asarray(np.unique(distances(faces, dark_to_light).argmin(axis=1), return_inverse=True)[1])
