"""A puzzle without its names: all that solving, checking and counting need."""

from dataclasses import dataclass

import numpy as np

from flipkit.model.layout import Array, Edges


@dataclass(frozen=True, eq=False)
class Problem:
    """Lights and switches are their positions in the puzzle. The arrays cannot be written to."""

    states: int
    edges: Edges
    costs: Array  # for each switch, of one press; at least 1
    locked: Array  # for each switch
    goal: Array  # for each light, a state or ANY; all 0 if the goal is uniform
    uniform: bool
    greatest: bool  # among equal costs, whether the greatest vector of counts is the answer, or the smallest

    def __post_init__(self) -> None:
        for value in (*vars(self).values(), *self.edges):
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    @property
    def lights(self) -> int:
        return len(self.goal)

    @property
    def switches(self) -> int:
        return len(self.costs)
