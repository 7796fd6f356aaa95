"""The elimination order of the unknowns, which decides the size of every table.

Two unknowns are neighbours if they share an equation. An unknown's neighbours at the time that it is eliminated are its
**separator**, and they all become neighbours of each other. This code runs as plain Python on a small system and
compiled on a large one, so it uses only what Numba supports.
"""

import heapq
from typing import Any

# Which unknown goes next: the first in the given order, the one with the fewest neighbours, or the one that would add
# the fewest new pairs of neighbours. The given order also breaks ties.
AS_GIVEN, BY_DEGREE, BY_FILL = range(3)


def greedy_order(starts: Any, unknowns: Any, priorities: Any, rule: int, widest: int) -> tuple[list[int], ...]:
    """The unknowns in elimination order, the width of each one's separator, and the separators end to end.

    Equation e has the unknowns `unknowns[starts[e] : starts[e + 1]]`. The order is cut short if a separator would be
    wider than `widest`, or if a large system's separators are wide on average.
    """
    # Each unknown counts among its own neighbours until it is eliminated.
    neighbours = [set([unknown]) for unknown in range(len(priorities))]  # noqa: C405
    for row in range(len(starts) - 1):
        for term in range(starts[row], starts[row + 1]):
            for other in range(starts[row], starts[row + 1]):
                neighbours[unknowns[term]].add(unknowns[other])
    scores = [-1] * len(priorities)  # the least goes next; a heap entry with any other score is stale
    changed = set(range(len(priorities)))  # the unknowns whose scores must be computed again
    heap = [(0, 0, 0) for _ in range(0)]  # Numba needs to see an item's type
    order: list[int] = []
    widths: list[int] = []
    separators: list[int] = []
    work_left = 2**24 + 64 * len(priorities)
    while work_left > 0:
        for unknown in changed:
            around = neighbours[unknown]
            score = 0 if rule == AS_GIVEN else len(around) * widest**2
            if rule == BY_FILL and len(around) <= widest + 1:
                score = 0
                for other in around:
                    score += len(around - neighbours[other])
            if score != scores[unknown]:
                scores[unknown] = score
                heapq.heappush(heap, (score, priorities[unknown], unknown))
        while heap and heap[0][0] != scores[heap[0][2]]:
            heapq.heappop(heap)
        if not heap or len(neighbours[heap[0][2]]) > widest + 1:
            break
        unknown = heap[0][2]
        scores[unknown] = -1
        changed = neighbours[unknown]
        changed.remove(unknown)
        order.append(unknown)
        widths.append(len(changed))
        for other in changed:
            separators.append(other)
            neighbours[other].remove(unknown)
            neighbours[other].update(changed)
        work_left -= len(changed) ** 2
    return order, widths, separators
