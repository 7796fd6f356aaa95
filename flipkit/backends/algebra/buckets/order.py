"""The order in which to take the unknowns out, which decides the size of every table.

Two unknowns are neighbours if they share an equation. Taking one out makes all its neighbours each other's, and they
are its separator. This runs as plain Python on a small system and compiled on a large one, so it keeps to what Numba
knows.
"""

import heapq
from typing import Any

# Which unknown goes next: the first in the given order, the one with the fewest neighbours, or the one that would add
# the fewest new pairs of neighbours. The given order also breaks ties.
AS_GIVEN, BY_DEGREE, BY_FILL = range(3)


def greedy_order(starts: Any, unknowns: Any, given: Any, rule: int, widest: int) -> tuple[list[int], ...]:
    """The unknowns in order, the width of each one's separator, and the separators.

    It gives fewer unknowns than there are if a separator would be wider than `widest`, or if a large system's are wide
    on average.
    """
    neighbours = [set([unknown]) for unknown in range(len(given))]  # noqa: C405
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            for other in range(starts[row], starts[row + 1]):
                neighbours[unknowns[at]].add(unknowns[other])
    scores, changed = [-1] * len(given), set(range(len(given)))
    heap = [(0, 0, 0) for _ in range(0)]  # Numba needs to see an item's type
    order: list[int] = []
    widths: list[int] = []
    separators: list[int] = []
    patience = 2**24 + 64 * len(given)
    while patience > 0:
        for unknown in changed:
            own = neighbours[unknown]
            score = 0 if rule == AS_GIVEN else len(own) * widest**2
            if rule == BY_FILL and len(own) <= widest + 1:
                score = 0
                for other in own:
                    score += len(own - neighbours[other])
            if score != scores[unknown]:
                scores[unknown] = score
                heapq.heappush(heap, (score, given[unknown], unknown))
        while heap and heap[0][0] != scores[heap[0][2]]:
            heapq.heappop(heap)
        if not heap or len(neighbours[heap[0][2]]) > widest + 1:
            break
        unknown = heap[0][2]
        changed, scores[unknown] = neighbours[unknown], -1
        changed.remove(unknown)
        order.append(unknown)
        widths.append(len(changed))
        for other in changed:
            separators.append(other)
            neighbours[other].remove(unknown)
            neighbours[other].update(changed)
        patience -= len(changed) ** 2
    return order, widths, separators
