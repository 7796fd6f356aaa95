"""Levels of a puzzle that algebra takes, drawn uniformly from the boards that meet the request.

There are two ways to draw a board of a given par. Draw any solvable board, and keep it if its cost is right. Or draw
presses of the right cost, and keep them if they are their board's answer: each board has exactly one answer, so this
is uniform too. Both hit the same boards, so the way with fewer misses is the one that draws from the smaller set.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import repeat

import numpy as np

from flipkit.backends.algebra.census import Census, census
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.ball import Ball, ball_size
from flipkit.backends.base import TooLarge
from flipkit.jobs.levels.base import Levels
from flipkit.jobs.sampling import Presses
from flipkit.jobs.solver import refuted
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.layout import Array
from flipkit.model.result import evidence_of
from flipkit.model.values import packed, product_of

MOST_LISTED = 2**17
PATIENCE = 0.3  # seconds without a new level, after which the boards are counted in case none is left


class FromSums(Levels):
    _census: Census | None = None
    _counted = False

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self.solver.problem)

    def draws(self) -> Iterator[Board]:
        problem, sampler, reduction = self.solver.problem, self.sampler, self._reduction
        vectors = product_of(problem.modulus // reduction.system.prices.strides)
        targets = vectors // reduction.equations.solutions_each(self.limits)
        if self.request.unsolvable:
            while len(self.found) < problem.boards - targets * reduction.alike:
                self.limits.check()
                boards = sampler.boards(sampler.batch)
                yield from self.as_boards(boards[refuted(reduction, boards, self.limits)])
        elif self.request.par is None and not self.request.unique:
            while len(self.found) < (targets - 1) * reduction.alike:
                self.limits.check()
                boards = sampler.solvable(sampler.batch)
                yield from self.as_boards(boards[check.missed(problem, boards).any(axis=1)])
        elif self.least <= self._ceiling:
            for presses in self._presses(targets):
                if self._exhausted():
                    return
                counts = None if presses is None else reduction.counts(presses)
                boards = sampler.solvable(sampler.batch) if counts is None else sampler.solved_by(counts)
                yield from self._fitting(boards, counts)

    def _presses(self, targets: int) -> Iterator[Array | None]:
        """Batches of press vectors in the par range, or None for batches of any solvable boards."""
        prices, sampler, most = self._reduction.system.prices, self.sampler, min(self.most, self._ceiling)
        if self._reduction.alike == 1 and ball_size(prices.rows, most) <= MOST_LISTED:
            ball = Ball(prices.rows, most, self.limits)
            vectors = np.flatnonzero(ball.costs >= self.least)
            vectors = vectors[np.argsort(sampler.rng.random(len(vectors)), kind="stable")]
            return map(ball.counts, np.array_split(vectors, len(vectors) // sampler.batch + 1))
        presses = Presses(prices, self.least, most)
        return presses.batches(sampler.rng, sampler.batch) if presses.log_count < math.log(targets) else repeat(None)

    def _fitting(self, boards: Array, counts: Array | None) -> Iterator[Board]:
        for at, result in enumerate(self.results(boards)):
            if counts is None:
                fits = self.least <= (result.cost or 0) <= self.most
            else:
                fits = evidence_of(result).counts == packed(counts[at])
            if fits and self.is_unique_enough(result.board):
                yield result.board

    @cached_property
    def _ceiling(self) -> int:
        """No board's least cost is above the mean cost of its solutions."""
        prices, patterns = self._reduction.system.prices, self._reduction.equations.whole(self.limits).patterns
        gaps = np.gcd.reduce(patterns, axis=0, initial=prices.k, dtype=np.int16)  # between a switch's values in those
        total = 0
        for (kind, gap), switches in Counter(zip(prices.kind.tolist(), gaps.tolist(), strict=True)).items():
            total += switches * gap * int(prices.table[kind].reshape(-1, gap).sum(axis=0).max())
        return total // prices.k

    def _count(self) -> None:
        if not self._counted:
            self._counted = True
            with suppress(TooLarge):
                self._census = census(self._reduction.equations, self.limits)

    def _exhausted(self) -> bool:
        self.limits.check()
        if time.monotonic() - self.since > PATIENCE:
            self._count()
        if self._census is None:
            return False
        by_cost = self._census.unique if self.request.unique else self._census.every
        return len(self.found) == sum(by_cost[self.least : self.most + 1]) * self._reduction.alike

    def worst_case(self) -> str:
        self._count()
        return str(len(self._census.every) - 1) if self._census else f"at most {self._ceiling}"
