"""Checks that a box holds as many cells as the puzzle has.

A block of cells is as like the next block as a cell is like the next cell. So finer cells do not spoil a box's
likeness, but they show as an outline that repeats within each tile.
"""

import numpy as np

from flipkit.formats.pictures.raster import Box
from flipkit.formats.pictures.tiling import Tiling

TIMES = 2, 3  # finer or coarser
SURELY_REPEATS = 0.6
BETTER, LEAST_LIKENESS = 1.5, 0.3  # of another size: its likeness over that of the puzzle's, and by itself


def other_size(tiling: Tiling, box: Box) -> tuple[int, int] | None:
    """Rows and columns that suit the box better than the tiling's do."""
    rows, columns = tiling.shape
    for times in TIMES:
        if tiling.repetition(box, times) > SURELY_REPEATS:
            return rows * times, columns * times
    sizes = [(rows + more, columns + more) for more in (-1, 1)]
    sizes += [(rows // times, columns // times) for times in TIMES if rows % times == columns % times == 0]
    least = max(BETTER * tiling.likeness(box), LEAST_LIKENESS)
    for size in sizes:
        if min(size) > 2:  # fewer tiles are alike by chance
            other = Tiling(tiling.scene, np.ones(size, bool))
            if other.likeness(box) > least and all(other.repetition(box, times) < SURELY_REPEATS for times in TIMES):
                return size
    return None
