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
from flipkit.backends.algebra.census.worst import Worst, worst_of
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.ball import ball_of, ball_size
from flipkit.backends.shared.limits import TooLarge
from flipkit.jobs.levels.base import Levels, ParRange
from flipkit.jobs.levels.press_sampler import PressSampler
from flipkit.jobs.without_search import which_are_unsolvable
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.exact_sums import product_of
from flipkit.model.frozen import packed
from flipkit.model.layout import Array

MOST_LISTED = 2**17  # press vectors; up to this many are listed and shuffled, which avoids repeats
PATIENCE = 0.3  # seconds without a new level, after which the boards are counted in case none is left
QUICK_COUNT = 2**32  # the most work to spend on that count, unless levels must be unique
NEAR_AT_ONCE = 32  # boards in a batch that is made from the hardest board
MOST_PARS = 2**22  # that are worked out from the hardest answer. With more, only its beginnings are used
FRUITLESS = 96  # batches without a new level, after which the hardest board is used. A clock would upset the seed


class FromSums(Levels):
    """A **target** is the right-hand side of the linear system. Equally many boards share each one."""

    _census: Census | None = None  # the targets by least cost, if they could be counted
    _tried_counting = False

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self.solver.problem)

    def draws(self, wanted: ParRange) -> Iterator[Board]:
        problem, sampler, reduction = self.solver.problem, self.sampler, self._reduction
        vectors = product_of(problem.modulus // reduction.system.prices.strides)
        solvable_targets = vectors // self.limits.run(reduction.equations.solutions_per_target())
        if self.request.unsolvable:
            while wanted.found < problem.boards - solvable_targets * reduction.boards_per_target:
                self.limits.check()
                boards = sampler.boards(sampler.batch)
                yield from self.as_boards(boards[which_are_unsolvable(reduction, boards, self.limits)])
        elif not (self.request.par or self.request.unique or self.request.spread):
            unsolved_targets = solvable_targets - 1
            while wanted.found < unsolved_targets * reduction.boards_per_target:
                self.limits.check()
                boards = sampler.solvable(sampler.batch)
                yield from self.as_boards(boards[check.missed(problem, boards).any(axis=1)])
        elif wanted.least <= self._worst.mean:  # which is an upper bound on the worst case
            yield from self._draws_by_cost(wanted, solvable_targets)

    def _draws_by_cost(self, wanted: ParRange, solvable_targets: int) -> Iterator[Board]:
        """Draws for a request with a par or uniqueness, for which each candidate must be solved."""
        sampler = self.sampler
        fruitless_batches = found_before = 0
        is_stuck = False
        for presses in self._press_batches(wanted, solvable_targets):
            if self._exhausted(wanted):
                return
            fruitless_batches = fruitless_batches + 1 if wanted.found == found_before else 0
            found_before = wanted.found
            is_stuck = is_stuck or fruitless_batches > FRUITLESS
            if is_stuck and (self.request.par or self.request.spread):
                yield from self._fitting(wanted, sampler.solved_by(self._near_the_worst(wanted.most)), None)
            if presses is None:
                yield from self._fitting(wanted, sampler.solvable(sampler.batch), None)
            else:
                counts = self._reduction.counts(presses)
                yield from self._fitting(wanted, sampler.solved_by(counts), counts)

    def _press_batches(self, wanted: ParRange, solvable_targets: int) -> Iterator[Array | None]:
        """Batches of press vectors in the par range, or None for each batch if it is better to draw solvable boards."""
        prices, sampler = self._reduction.system.prices, self.sampler
        most = min(wanted.most, self._worst.mean)
        if self._reduction.boards_per_target == 1 and ball_size(prices.rows, most) <= MOST_LISTED:
            ball = self.limits.run(ball_of(prices.rows, most))
            vectors = np.flatnonzero(ball.costs >= wanted.least)
            vectors = vectors[np.argsort(sampler.rng.random(len(vectors)), kind="stable")]
            return map(ball.counts, np.array_split(vectors, len(vectors) // sampler.batch + 1))
        presses = PressSampler(prices, wanted.least, most)
        if presses.log_count < math.log(solvable_targets):
            return presses.batches(sampler.rng, sampler.batch)
        return repeat(None)

    def _fitting(self, wanted: ParRange, boards: Array, counts: Array | None) -> Iterator[Board]:
        """The boards that meet the request. One that was made from a row of `counts` must have that as its answer."""
        for index, result in enumerate(self.results(boards)):
            if counts is None:
                fits = wanted.least <= (result.cost or 0) <= wanted.most
            else:
                fits = result.evidence.counts == packed(counts[index])
            if fits and self.is_unique_enough(result.board):
                yield result.board

    def _near_the_worst(self, par: int) -> Array:
        """Counts that are cheapest for their boards, and cost about the par."""
        self._count()
        rng = self.sampler.rng
        values = np.tile(self._worst.presses, (NEAR_AT_ONCE, 1))
        # In each copy of the hardest board's answer, shuffle the values within each class of switches.
        for switches, hardest in self._worst.parts:
            for places in classes_of(hardest.part):
                members = switches[places]
                shuffles = np.argsort(rng.random((len(values), len(members))), kind="stable")
                values[:, members] = values[0, members][shuffles]
        # Then keep a random subset of its presses that costs no more than the par.
        counts = self._reduction.counts(values).astype(np.int64)
        costs = self.solver.problem.costs
        for row in counts:
            presses = np.repeat(np.arange(len(row)), abs(row))
            presses = presses[np.argsort(rng.random(len(presses)), kind="stable")]
            kept = presses[costs[presses].cumsum() <= par]
            row[:] = np.sign(row) * np.bincount(kept, minlength=len(row))
        return counts

    @cached_property
    def _worst(self) -> Worst:
        return self.limits.run(worst_of(self._reduction.equations))

    def _count(self) -> None:
        """Settle the worst case, and count the targets by least cost if that is feasible. Later calls do nothing."""
        if self._tried_counting:
            return
        self._tried_counting = True
        self.limits.run(self._worst.settle(self.limits))
        least, _ = self.request.par or (1, None)
        if least <= self._worst.bound:
            self._take_census()

    def _take_census(self) -> None:
        unique = self.request.unique
        if self._census is None:
            with suppress(TooLarge):
                most_work = MOST_WORK if unique else QUICK_COUNT
                self._census = self.limits.run(census(self._reduction.equations, most_work, unique))

    def _exhausted(self, wanted: ParRange) -> bool:
        """Whether it is proved that every board that meets the request has been found."""
        self.limits.check()
        if time.monotonic() - self.level_began > PATIENCE:
            self._count()
        if self._census is None:
            return wanted.least > self._worst.bound
        targets = sum(self._census.targets[wanted.least : wanted.most + 1])
        return wanted.found == targets * self._reduction.boards_per_target

    def by_par(self, wanted: ParRange, count: int) -> dict[int, Iterator[Board]]:
        """Without a census, the pars that are known are the costs of the parts of the hardest answer that is found."""
        self._take_census()
        if self._census:
            pars = [par for par, targets in enumerate(self._census.targets) if targets]
        else:
            self._tried_counting = True  # a proof of the worst case might never end, and is not needed
            pars = self._pars_within_the_hardest(wanted.most)
        return self.for_each_par(par for par in pars if wanted.least <= par <= wanted.most)

    def _pars_within_the_hardest(self, enough: int) -> list[int]:
        costs = self.solver.problem.costs
        if (costs == 1).all():
            self.limits.run(self._worst.climb(enough, self.limits))
            return list(range(self._worst.cost + 1))
        self.limits.run(self._worst.climb(math.inf, self.limits))
        (counts,) = self._reduction.counts(self._worst.presses[None])
        prices = costs.repeat(abs(counts))
        if prices.sum() > MOST_PARS:
            return list(prices.cumsum().tolist())
        sums = 1  # bit n is set if some of the presses so far cost n together
        for cost in prices.tolist():
            self.limits.check()
            sums |= sums << cost
        return [par for par, bit in enumerate(reversed(f"{sums:b}")) if bit == "1"]

    def worst_case(self) -> str:
        self._count()
        worst = self._worst
        return f"at most {worst.bound}" if worst.cost < worst.bound else str(worst.bound)
