"""Levels of a puzzle that algebra takes, drawn uniformly from the boards that meet the request.

There are two ways to draw a board of a given par. Draw any solvable board, and keep it if its cost is right. Or draw
presses of the right cost, and keep them if they are their board's answer: each board has exactly one answer, so this is
uniform too. Both hit the same boards, so the way with fewer misses is the one that draws from the smaller set.

Near the worst case, both can miss for years. Then levels are made from the hardest board's answer, which is not
uniform: switches of one class can swap their counts, and any part of an answer is cheapest too.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import repeat

import numpy as np

from flipkit.backends.algebra.census.by_profiles import classes_of
from flipkit.backends.algebra.census.distances import MOST_WORK, Census, census
from flipkit.backends.algebra.census.worst import Worst
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.ball import Ball, ball_size
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.prover import TooLarge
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
QUICK_COUNT = 2**32
NEAR_AT_ONCE = 32
FRUITLESS = 96  # batches without a new level, after which the hardest board is used. A clock would upset the seed


class FromSums(Levels):
    _census: Census | None = None
    _counted = _is_stuck = False
    _fruitless = _known = 0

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
        elif self.least <= self._worst.mean:
            for presses in self._presses(targets):
                if self._exhausted():
                    return
                self._fruitless = self._fruitless + 1 if self._known == len(self.found) else 0
                self._known, self._is_stuck = len(self.found), self._is_stuck or self._fruitless > FRUITLESS
                if self._is_stuck and self.request.par:
                    yield from self._fitting(sampler.solved_by(self._near_the_worst()), None)
                counts = None if presses is None else reduction.counts(presses)
                boards = sampler.solvable(sampler.batch) if counts is None else sampler.solved_by(counts)
                yield from self._fitting(boards, counts)

    def _presses(self, targets: int) -> Iterator[Array | None]:
        """Batches of press vectors in the par range, or None for batches of any solvable boards."""
        prices, sampler, most = self._reduction.system.prices, self.sampler, min(self.most, self._worst.mean)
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

    def _near_the_worst(self) -> Array:
        """Counts that are cheapest for their boards, and cost about the par."""
        self._count()
        rng, values = self.sampler.rng, np.tile(self._worst.presses, (NEAR_AT_ONCE, 1))
        for switches, hardest in self._worst.parts:
            for own in (switches[places] for places in classes_of(hardest.part)):
                values[:, own] = values[0, own][np.argsort(rng.random((len(values), len(own))), kind="stable")]
        counts, costs = self._reduction.counts(values).astype(np.int64), self.solver.problem.costs
        for row in counts:
            presses = np.repeat(np.arange(len(row)), abs(row))
            presses = presses[np.argsort(rng.random(len(presses)), kind="stable")]
            row[:] = np.sign(row) * np.bincount(presses[costs[presses].cumsum() <= self.most], minlength=len(row))
        return counts

    @cached_property
    def _worst(self) -> Worst:
        return Worst(self._reduction.equations, self.limits)

    def _count(self) -> None:
        if not self._counted:
            self._counted, unique = True, self.request.unique
            self._worst.settle(self.limits, Stats())
            if self.least <= self._worst.bound:
                with suppress(TooLarge):
                    most = MOST_WORK if unique else QUICK_COUNT
                    self._census = census(self._reduction.equations, self.limits, Stats(), most, ties=unique)

    def _exhausted(self) -> bool:
        self.limits.check()
        if time.monotonic() - self.since > PATIENCE:
            self._count()
        if self._census is None:
            return self.least > self._worst.bound
        by_cost = (self.request.unique and self._census.unique) or self._census.every
        return len(self.found) == sum(by_cost[self.least : self.most + 1]) * self._reduction.alike

    def worst_case(self) -> str:
        self._count()
        return f"{'at most ' * (self._worst.cost < self._worst.bound)}{self._worst.bound}"
