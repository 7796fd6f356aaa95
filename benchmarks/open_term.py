"""What a proof would take for 79x79 Lights Out with every light on, the first open term of OEIS A075464.

It runs the search until fold's tasks would begin, and then times subtrees drawn uniformly from all of them. Their mean
times their number estimates the whole without bias. It holds for a search that finds nothing cheaper on the way.
"""

import math
import random
import statistics
import time
from unittest.mock import patch

import numpy as np

import flipkit
from flipkit.backends.algebra.search.fold import long_search
from flipkit.backends.algebra.search.fold.ledger import Stretch
from flipkit.backends.algebra.search.fold.tasks import run
from flipkit.backends.shared.limits import Limits

SIDE, FREE_LEVELS, SAMPLES = 79, 10, 1000


def sample(subtrees, ledger, best, *rest, real=long_search.search_below):
    if best.part.size < 2**60:  # a search of the symmetric solutions
        return real(subtrees, ledger, best, *rest)
    best.raise_floor(ledger.bound)
    rng, groups, fixed = random.Random(1), len(ledger.open), len(subtrees.radices) - FREE_LEVELS
    shared, seconds = np.array([subtrees.score(best.ceiling), 0]), []
    for _ in range(SAMPLES + 1):
        path = (*map(rng.randrange, subtrees.radices[:fixed]), *[0] * FREE_LEVELS)
        task = subtrees.task(Stretch(rng.randrange(groups), path, fixed), shared, 0, best.room, Limits())
        began = time.process_time()
        assert run(task).stopped_at is None
        seconds.append(time.process_time() - began)
    hours = [each * groups * math.prod(subtrees.radices[:fixed]) / 3600 for each in seconds[1:]]  # the first loads code
    error = statistics.stdev(hours) / math.sqrt(SAMPLES)
    print(f"a proof: {statistics.mean(hours):.2g} core-hours, with a standard error of {error:.1g}")
    raise KeyboardInterrupt  # the solve then gives what it has


if __name__ == "__main__":
    with patch.object(long_search, "search_below", sample):
        result = next(flipkit.solve_many(flipkit.Puzzle.from_grid(SIDE), [1]))
    print(f"best {result.cost}, bound {result.bound}")
