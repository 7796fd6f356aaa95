"""A board's four corners in a picture, and the board as it would look from straight ahead."""

import numpy as np

from flipkit.formats.pictures.raster import Box
from flipkit.model.layout import Array

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])  # corners go clockwise from the top left, each as x and y


def corners_of(box: Box) -> Array:
    return np.where(SQUARE, [box.right, box.bottom], [box.left, box.top])


def go_clockwise(corners: Array) -> bool:
    """Whether the outline turns right at each corner, as a rectangle's does from any point of view."""
    sides = np.roll(corners, -1, axis=0) - corners
    (x, y), (next_x, next_y) = sides.T, np.roll(sides, -1, axis=0).T
    return bool((x * next_y > y * next_x).all())


def straightened(pixels: Array, corners: Array) -> Array:
    """The pixels within the corners, as a rectangle.

    A camera takes the point (u, v) of a flat square to x = (au + bv + c) / w and y = (du + ev + f) / w, where
    w = gu + hv + 1. The four corners give eight linear equations in those eight unknowns.
    """
    equations = [
        equation
        for (u, v), (x, y) in zip(SQUARE, corners, strict=True)
        for equation in ([u, v, 1, 0, 0, 0, -u * x, -v * x], [0, 0, 0, u, v, 1, -u * y, -v * y])
    ]
    camera = np.append(np.linalg.solve(equations, corners.ravel()), 1).reshape(3, 3)
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    width, height = (
        int(np.clip(round(max(pair)), 2, 2 * max(pixels.shape))) for pair in [(top, bottom), (left, right)]
    )
    u, v = (np.arange(width) + 0.5) / width, (np.arange(height)[:, None] + 0.5) / height
    x, y, w = (of_u * u + of_v * v + constant for of_u, of_v, constant in camera)
    rows, columns = (y / w).clip(0, pixels.shape[0] - 1), (x / w).clip(0, pixels.shape[1] - 1)
    return np.asarray(pixels[rows.astype(int), columns.astype(int)])
