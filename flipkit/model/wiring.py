"""Which switch advances which light, with whole rows and columns kept as lines rather than as n² edges each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flipkit.model.exact_sums import sums_by
from flipkit.model.layout import Array, Edges, require_size


@dataclass(frozen=True, eq=False)
class Wiring:
    """A press acts along its listed edges, and adds 1 to every cell of each line that it is in.

    There are lines only where each cell is both a light and a switch. A listed step makes up for what they count twice.
    """

    listed: Edges
    lines: tuple[Array, ...] = ()  # for the rows, the columns or both: the line of each cell

    @cached_property
    def size(self) -> int:
        """The number of edges if the lines were written out, or a few more."""
        return len(self.listed.step) + sum(int(np.square(np.bincount(line)).sum()) for line in self.lines)

    @property
    def work(self) -> int:
        """How many terms it takes to apply every switch, with the lines summed rather than written out."""
        return len(self.listed.step) + 2 * sum(map(len, self.lines))

    @cached_property
    def edges(self) -> Edges:
        """Every edge. It raises PuzzleError if they are too many to list."""
        if not self.lines:
            return self.listed
        require_size(0, self.size)
        parts = [self.listed]
        for line in self.lines:
            cells_by_line = np.argsort(line, kind="stable").astype(np.int32)
            for cells in np.split(cells_by_line, np.cumsum(np.bincount(line))):
                n = len(cells)  # each cell of a line advances all n of them
                parts.append(Edges(cells.repeat(n), np.tile(cells, n), np.ones(n * n, np.int32)))
        return Edges.summed(*map(np.concatenate, zip(*parts, strict=True)))

    def along_lines(self, values: Array) -> Array | int:
        """For each row of values, what each cell gets from the cells of its lines."""
        total: Array | int = 0
        for line in self.lines:
            total = total + sums_by(line, values, int(line.max()) + 1)[:, line]
        return total
