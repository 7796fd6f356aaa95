"""Pieces that are each put down once, by beam searches that grow wider until one succeeds.

Any solution is a cheapest one, so to find one is to prove it. A failure proves nothing.

Pieces with long outlines go down first, since they leave the plainest traces. The right board is most often lost at one
unlucky piece, so each round shuffles that order a little.
"""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.pieces import beam
from flipkit.backends.algebra.pieces.beliefs import Beliefs
from flipkit.backends.algebra.pieces.windows import Windows, windows_of
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.blas import blas_within
from flipkit.backends.shared import tools, tuning
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Forecast, Stream, Work
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

FIRST_WIDTH = 256
WIDE = 4096  # from this width, a search takes long enough to pay for larger windows
SMALL_WINDOWS, LARGE_WINDOWS = 2_000, 25_000  # stamps times codes
MOST_TABLE = 2**26  # entries in the chances for all the pieces, or in the scores for one
SWEEPS = 3, 7  # the fewest and the most. Too many can lock the beliefs into a mistake, so each round draws a number
SHUFFLE = 1.5  # the standard deviation of what is added to an outline's length


class Survey(NamedTuple):
    """What depends on the pieces alone, and so serves every round and every board."""

    correlation: Array  # for each two lights, of how many pieces change them when the pieces fall at random
    outlines: Array  # for each piece, how often its step differs between a light and one of the two closest before it


class Widening:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._reduction = problem, Reduction(problem.unconstrained())
        self._k, self._lights = self._reduction.system.states, self._reduction.system.rows + 1
        effects = np.pad(self._reduction.on_every_switch(self._reduction.system.matrix()).T, ((0, 0), (0, 1)))
        self._pieces = [effects[places] for places in problem.choices]  # each row ends with the spare light
        self._steps = int(np.count_nonzero(np.bincount(self._reduction.system.step))) + 1  # different ones, with 0
        self._survey: Survey | None = None

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        """The beam cannot break a tie. So unless the tie-break is `any`, it leaves its solution in `best` and ends."""
        problem = self._problem
        best.proved(problem.cost_of_pieces)
        needs = np.pad(self._reduction.targets(board[None])[0], (0, 1))
        survey = self._survey = self._survey or (yield from self._surveyed())
        rng = np.random.default_rng(0)
        with ExitStack() as stack:
            is_threaded = limits.threads > 1 and not tools.IN_BROWSER
            map_ = stack.enter_context(ThreadPoolExecutor(limits.threads)).map if is_threaded else map
            for width in self._widths():
                if width == self._greatest_width:
                    yield Forecast(weight=tuning.SUITED)  # it can grow no wider, so the others get more of the time
                if (places := (yield from self._round(needs, survey, width, rng, map_))) is None:
                    continue
                counts = problem.counts_of(places)
                if problem.allows(counts[None])[0]:
                    best.found("auto", counts, problem.cost_of_pieces)
                    if problem.tie_break != "any":
                        break
                    yield Outcome("auto", counts)
                    return
                yield Forecast(weight=tuning.PLAUSIBLE)  # the other constraints matter, and the beam is blind to them
        raise GaveUp("the beam ended")

    @property
    def _greatest_width(self) -> int:
        """A board takes two rows of needs, a parent and a place for each piece, and room among the candidates."""
        return tuning.WIDEST_BEAM_BYTES // (2 * self._lights + 8 * len(self._pieces) + 100)

    def _widths(self) -> Iterator[int]:
        """They go on for ever, unless one has room for every way to put the pieces down."""
        width, ways = FIRST_WIDTH, math.prod(map(len, self._pieces))
        while True:
            yield (width := min(width, self._greatest_width))
            if width >= ways:
                return
            width *= 4 if width < WIDE else 2

    def _surveyed(self) -> Work[Survey]:
        covariance = np.zeros((self._lights, self._lights))
        for effects in self._pieces:
            changes = effects != 0
            deviations = changes - changes.mean(axis=0)
            with blas_within(1):
                covariance += deviations.T @ deviations / len(effects)
            yield None
        spread = np.sqrt(covariance.diagonal() + 1e-9)
        correlation = covariance / spread / spread[:, None]
        _, *closest = windows_of(correlation, 3).T
        outlines = [sum((piece != piece[:, lights]).sum() for lights in closest) / len(piece) for piece in self._pieces]
        return Survey(correlation, np.array(outlines))

    def _round(
        self, needs: Array, survey: Survey, width: int, rng: np.random.Generator, map_: beam.Map
    ) -> Work[Array | None]:
        """The switches that one search finds, if it succeeds."""
        order = np.argsort(rng.normal(0, SHUFFLE, len(self._pieces)) - survey.outlines)
        pieces = [self._pieces[piece] for piece in order]
        lights = windows_of(survey.correlation, self._window_size(LARGE_WINDOWS if width >= WIDE else SMALL_WINDOWS))
        beliefs = Beliefs(Windows(lights, self._k), Windows(lights[:, 1:], self._k), needs)
        yield from beliefs.settle(pieces, int(rng.integers(*SWEEPS, endpoint=True)))
        way = yield from beam.search(pieces, needs, self._k, beliefs, width, map_)
        if way is None:
            return None
        return np.array([self._problem.choices[piece][n] for piece, n in zip(order, way, strict=True)])

    def _window_size(self, most_pairs: int) -> int:
        """The most lights in a window, within so many pairs of a stamp and a code, and within the memory."""
        tables = self._lights * max(len(self._pieces), *map(len, self._pieces))
        size = min(math.log(most_pairs, self._steps * self._k), math.log(MOST_TABLE / tables, self._k))
        return max(1, int(size))
