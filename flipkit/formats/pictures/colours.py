"""Compares colours, each an array of red, green and blue from 0 to 255.

A **shade** of a colour is what a shadow, glare, a hover or a tint would make of it: the same colour in more or less
light, or under a thin veil of white.
"""

import numpy as np

from flipkit.model.layout import Array

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])  # of sRGB's red, green and blue
GAMMA = 2.2  # sRGB's values, raised to this, are in proportion to light
LEAST_GAP = 8  # colours that are closer than this are the same
MOST_GAIN, MOST_VEIL = 1.6, 0.2  # of a shade: the factor by which it is brighter, and its share of white


def css(colour: Array) -> str:
    return f"#{bytes(colour.round().astype(int).tolist()).hex()}"


def brightness(colours: Array) -> Array:
    """From 0 to 255, as the grey that gives as much light."""
    return np.asarray((colours.clip(0) ** GAMMA @ LUMINANCE) ** (1 / GAMMA))


def distances(colours: Array, others: Array) -> Array:
    """From each of the colours to each of the others."""
    return np.asarray(np.linalg.norm(colours[:, None] - others, axis=2))


def unshaded_distances(colours: Array, others: Array, most_veil: float = MOST_VEIL) -> Array:
    """What is left of each distance when the darker colour is replaced by its closest shade."""
    steps = np.linspace(0, 1, 24)[:, None, None]

    def brightened(darker: Array) -> Array:
        gained, veiled = darker * MOST_GAIN**steps, darker + (255 - darker) * most_veil * steps
        return np.concatenate([gained.clip(0, 255), veiled])

    up = np.linalg.norm(brightened(colours)[:, :, None] - others, axis=3)
    down = np.linalg.norm(colours[:, None] - brightened(others)[:, None], axis=3)
    return np.asarray(np.minimum(up, down).min(axis=0))


def misfits(colours: Array, others: Array) -> Array:
    """Distances in which a change of shade counts for a third as much as any other change."""
    return np.asarray(distances(colours, others) + 2 * unshaded_distances(colours, others))
