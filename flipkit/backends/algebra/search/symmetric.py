"""Symmetric boards tend to have good symmetric solutions, and those are few enough to search in full.

The solutions that a symmetry leaves unchanged form a coset of the quiet patterns that it leaves unchanged, which is a
part with about half as many generators. The best of them is only an upper bound, so this method never proves anything.
It shortens the proofs of the others.
"""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

import numpy as np

from flipkit.backends.algebra.elimination import eliminate
from flipkit.backends.algebra.modular import add, product
from flipkit.backends.algebra.part import Part, mixed_radix
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.algebra.search.best_of_part import BestOfPart, PartMethod
from flipkit.backends.algebra.system import System
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.portfolio import Search
from flipkit.backends.shared.work import Forecast, Report, Stage, Work
from flipkit.model.layout import Array

# Symmetry is required of only a sample of the switches, this many for each pattern. If other switches then break the
# symmetry, the solutions are still true ones.
SAMPLE = 8
SOON = 5  # seconds
WEIGHT_IF_SOON = 20  # high, because the best symmetric solution is often the cheapest of all, and shortens every proof


def symmetric_method(search_of: Callable[[Part], Search[Best, Array]]) -> PartMethod:
    """The method, which searches each symmetric part in the given way."""
    return PartMethod(
        "symmetric",
        prepare=lambda _: partial(_search, search_of),
        guess=lambda *_: Forecast(round=0.01, reason="a symmetric board tends to have a good symmetric solution"),
        refusal=lambda part: "" if part.size >= tuning.SYMMETRIC_FROM else "the whole search is short",
    )


def _search(
    search_of: Callable[[Part], Search[Best, Array]], start: Array, best: BestOfPart, limits: Limits
) -> Work[None]:
    def pass_on(symmetric: Best) -> None:
        if symmetric.solution is not None:
            best.offer(symmetric.solution[None])

    for part, symmetric_start in (yield from _symmetric_cosets(best.part, start)):
        solutions = search_of(part)(symmetric_start, Best(pass_on), limits.alone())
        with suppress(GaveUp), closing(solutions):
            for item in solutions:
                if isinstance(item, Forecast):  # that search's proof is no proof of the whole
                    yield Forecast(weight=WEIGHT_IF_SOON if item.proof < SOON else 1)
                elif not isinstance(item, Report):
                    best.offer(item[None])
                    break
                elif not isinstance(item, Stage):  # all its work counts as this method's
                    yield item


def _symmetric_cosets(part: Part, start: Array) -> Work[list[tuple[Part, Array]]]:
    """A part and a start for each symmetry that leaves some solution unchanged, smallest first.

    Symmetries that fix equally many patterns and switches are mostly mirror images of each other, so only the first of
    them is searched.
    """
    k = part.states
    sample = np.random.default_rng(0).permutation(part.switches)[: SAMPLE * len(part.patterns)]
    any_tie = Prices(k, part.prices.costs, part.prices.ways, part.prices.strides, tie_break="any")
    cosets: dict[tuple[int, int], tuple[Part, Array]] = {}
    for image in part.symmetries():
        # Solve for the sums of patterns that make the start equal to its own image on the sample.
        gaps = add(part.patterns[:, sample], part.patterns[:, image[sample]], k, k - 1)
        elimination = yield from eliminate(System.of_matrix(gaps.T, k))
        start_gap = add(start[image[sample]], start[sample], k, k - 1)
        coefficients, certificate = yield from elimination.solve(start_gap[None])
        fixed_switches = int(np.count_nonzero(image == np.arange(len(image))))
        kind = elimination.quiet, fixed_switches
        if gaps.any() and not certificate.any() and kind not in cosets:
            patterns = product((yield from elimination.patterns()), part.patterns, k)
            smaller = Part(*(yield from mixed_radix(patterns[patterns.any(axis=1)], k)), any_tie)
            cosets[kind] = smaller, add(start, product(coefficients, part.patterns, k), k)[0]
    return [cosets[kind] for kind in sorted(cosets)]
