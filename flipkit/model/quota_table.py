"""Quotas: how many presses a group of switches may have in all, at the least and at the most.

A quota's **tally** is the number of presses of its group so far. A backward press counts as any other. Every rule that
counts presses is lowered to this form, and no solver knows it by any other.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from flipkit.model.exact_sums import wide_enough
from flipkit.model.layout import Array, starts_of

# Stands in `most` for a quota with no upper limit. `identity` keeps its low 32 bits, which no real limit equals.
NO_MOST = 2**62 - 1


@dataclass(frozen=True, eq=False)
class Quotas:
    """`least` and `most` have an entry for each quota. `quota` and `switch` have one for each member of each group."""

    least: Array
    most: Array
    quota: Array  # sorted
    switch: Array

    @classmethod
    def none(cls) -> "Quotas":
        return cls(*np.zeros((4, 0), np.int64))

    def __len__(self) -> int:
        return len(self.least)

    @classmethod
    def joined(cls, parts: Sequence["Quotas"]) -> "Quotas":
        """All the quotas of one or more parts, in order."""
        firsts = starts_of(np.array(list(map(len, parts)))).tolist()
        columns = [(part.least, part.most, part.quota + firsts[at], part.switch) for at, part in enumerate(parts)]
        return cls(*(np.concatenate(column).astype(np.int64) for column in zip(*columns, strict=True)))

    @property
    def has_most(self) -> Array:
        return np.asarray(self.most != NO_MOST)

    @property
    def tops(self) -> Array:
        """For each quota, the highest tally that a search must tell apart: its most, or if it has none, its least."""
        return np.where(self.has_most, self.most, self.least)

    def group(self, quota: int) -> Array:
        """The switches that the quota counts."""
        first, end = self.quota.searchsorted([quota, quota + 1]).tolist()
        return self.switch[first:end]

    def of(self, switch: int) -> list[int]:
        """The quotas that count the switch."""
        first, end = self._by_switch[0].searchsorted([switch, switch + 1]).tolist()
        return list(self._by_switch[1][first:end].tolist())

    @cached_property
    def _by_switch(self) -> tuple[Array, Array]:
        order = np.argsort(self.switch, kind="stable")
        return self.switch[order], self.quota[order]

    def are_kept(self, counts: Array) -> Array:
        """For each row of counts, whether it keeps every quota."""
        presses = wide_enough(abs(counts[:, self.switch]), len(self.switch))
        is_empty = np.bincount(self.quota, minlength=len(self)) == 0
        tallies = np.zeros((len(counts), len(self)), presses.dtype)
        tallies[:, ~is_empty] = np.add.reduceat(presses, np.flatnonzero(np.diff(self.quota, prepend=-1)), axis=1)
        return np.asarray(((self.least <= tallies) & ((tallies <= self.most) | ~self.has_most)).all(axis=1))

    def after(self, runs: Iterable[tuple[int, int]]) -> "Quotas":
        """What is left of the quotas once each move has been made so many times."""
        if not self:
            return self
        least, most = self.least.copy(), self.most.copy()
        for move, times in runs:
            for quota in self.of(max(move, ~move)):
                least[quota] = max(int(least[quota]) - times, 0)
                most[quota] = NO_MOST if most[quota] == NO_MOST else max(int(most[quota]) - times, 0)
        return replace(self, least=least, most=most)

    def greatest_leasts(self, switches: int) -> Array:
        """For each switch, the greatest least among its quotas."""
        leasts = np.zeros(switches, np.int64)
        np.maximum.at(leasts, self.switch, self.least[self.quota])
        return leasts

    def smallest_mosts(self, switches: int) -> Array:
        """For each switch, the smallest most among its quotas."""
        mosts = np.full(switches, NO_MOST)
        np.minimum.at(mosts, self.switch, self.most[self.quota])
        return mosts

    def disjoint(self, candidates: Array) -> list[int]:
        """Some of the candidate quotas, taken in that order, whose groups share no switch."""
        taken = np.zeros(int(self.switch.max(initial=-1)) + 1, bool)
        chosen = []
        for quota in candidates.tolist():
            if not taken[group := self.group(quota)].any():
                taken[group] = True
                chosen.append(quota)
        return chosen

    def asked_press_costs(self, costs: Array) -> Array:
        """For each quota, a price for each press that its least asks for. Their total is a lower bound on the cost.

        The price is that of the quota's cheapest switch. One press can serve two quotas that share a switch, so only
        quotas that share none are priced, and the others get 0.
        """
        prices = np.zeros(len(self), np.int64)
        greatest_first = np.argsort(-self.least, kind="stable")[: np.count_nonzero(self.least)]
        for quota in self.disjoint(greatest_first):
            prices[quota] = min(costs[self.group(quota)], default=0)
        return prices

    def cover(self, switches: Array) -> list[int] | None:
        """Quotas whose mosts together limit all the switches that the mask marks; None if some switch has no limit."""
        mosts = self.smallest_mosts(len(switches))
        if (mosts[switches] == NO_MOST).any():
            return None
        is_tightest = (self.most[self.quota] == mosts[self.switch]) & switches[self.switch]
        _, first_for_each_switch = np.unique(self.switch[is_tightest], return_index=True)
        return list(np.unique(self.quota[is_tightest][first_for_each_switch]).tolist())
