"""A puzzle without its names: all that solving, checking and counting need.

The rules that users name are lowered to the few primitives here, once, by the package `rules`.

A **move** is a press with its direction: switch s forward is move s, and backward it is move ~s. A **count** is a
switch's net presses, negative for backward.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from flipkit.model.avoided import Avoided
from flipkit.model.conditions import Conditions
from flipkit.model.errors import plural
from flipkit.model.exact_sums import product_of, wide_enough
from flipkit.model.features import LINEAR, ON_COUNTS, Feature, Features
from flipkit.model.layout import Array, Edges
from flipkit.model.quota_table import NO_MOST, Quotas
from flipkit.model.requirements.table import Requirements
from flipkit.model.symbols import ANY
from flipkit.model.wiring import Wiring


@dataclass(frozen=True, eq=False)
class Problem:
    """Lights and switches are their positions in the puzzle. The arrays cannot be written to."""

    states: Array  # for each light
    wiring: Wiring
    costs: Array  # for each switch, of one press; at least 1
    locked: Array  # for each switch
    reversible: Array  # for each switch
    goal: Array  # for each light, a state or ANY; all 0 if the goal is uniform, and then the states are equal
    uniform: bool
    stops: bool  # whether lights jam at their ends, or wrap round
    conditions: Conditions  # the boards on which each switch can be pressed
    avoided: Avoided
    quotas: Quotas
    requirements: Requirements
    closest: bool
    tie_break: str  # presses, counts or any
    points: Array | None  # for each light, where it is in space, if the layout has turns and reflections

    def __post_init__(self) -> None:
        tables = self, self.conditions, self.avoided, self.quotas, self.requirements
        fields = [value for table in tables for value in vars(table).values()]
        for value in (*fields, *self.wiring.listed, *self.wiring.lines):
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    def __str__(self) -> str:
        fewest, most = self.distinct_states[0], self.distinct_states[-1]
        states = f"{fewest}" if fewest == most else f"{fewest} to {most}"
        return f"{plural(self.lights, 'light')}, {plural(self.switches, 'switch')}, {states} states"

    @property
    def edges(self) -> Edges:
        return self.wiring.edges

    @property
    def lights(self) -> int:
        return len(self.goal)

    @property
    def switches(self) -> int:
        return len(self.costs)

    @cached_property
    def distinct_states(self) -> list[int]:
        """The different numbers of states that the lights have, in rising order."""
        return list(map(int, np.flatnonzero(np.bincount(self.states))))

    @cached_property
    def modulus(self) -> int:
        """The least common multiple of the states."""
        return math.lcm(*self.distinct_states)

    @cached_property
    def boards(self) -> int:
        """How many boards there are."""
        return product_of(self.states)

    def has_at_most(self, boards: int) -> bool:
        """Whether there are at most this many boards. It is quick even where their number has millions of digits."""
        return self.lights <= boards.bit_length() and self.boards <= boards

    @cached_property
    def features(self) -> Features:
        """Every field that can change what a solution is, beyond steps, costs and a goal board, must be named here."""
        present = {
            Feature.ORDER: self.ordered,
            Feature.CONDITIONS: bool(self.conditions),
            Feature.AVOIDED: bool(self.avoided),
            Feature.BOARD_FUNCTIONS: bool(self.conditions.functions or self.avoided.functions),
            Feature.QUOTAS: bool(self.quotas),
            Feature.COUNT_FUNCTIONS: bool(self.requirements.functions),
            Feature.REQUIREMENTS: bool(self.requirements),
            Feature.STOPS: self.stops,
            Feature.CLOSEST: self.closest,
            Feature.UNIFORM_GOAL: self.uniform,
            Feature.BACKWARD: self.reversible.any(),
            Feature.LOCKS: self.locked.any(),
        }
        return frozenset(feature for feature in Feature if present[feature])

    @property
    def linear(self) -> bool:
        """Whether every press can always be made, so that a board is a sum of presses mod the states."""
        return self.features <= LINEAR

    def unconstrained(self) -> "Problem":
        """The same Problem with no conditions, avoided boards, quotas or requirements. That loses no solution."""
        return replace(
            self,
            conditions=Conditions.none(int(self.states.max())),
            avoided=Avoided.none(self.lights),
            quotas=Quotas.none(),
            requirements=Requirements.none(),
        )

    def after(self, runs: list[tuple[int, int]]) -> "Problem":
        """The Problem for the rest of a game in which each of these moves has been made so many times."""
        requirements = self.requirements
        if requirements:
            made = self.counts_of(*moves_and_times(runs))
            requirements = replace(requirements, made=requirements.made + made)
        return replace(self, quotas=self.quotas.after(runs), requirements=requirements)

    @property
    def limits_counts(self) -> bool:
        """Whether some rule looks at the counts of the presses."""
        return bool(self.features & ON_COUNTS)

    def allows(self, counts: Array) -> Array:
        """For each row of counts, whether it keeps the quotas and meets the requirements."""
        is_allowed = self.quotas.are_kept(counts)
        is_allowed[is_allowed] = self.requirements.are_met(counts[is_allowed])
        return is_allowed

    @cached_property
    def needs_presses(self) -> bool:
        """Whether the quotas or the requirements rule out the answer of no presses."""
        return self.limits_counts and not self.allows(np.zeros((1, self.switches), np.int64))[0]

    @property
    def prefers_more_presses(self) -> bool:
        """Among equal costs, whether the most presses of the earliest move win, or the fewest."""
        return self.tie_break != "counts"

    @property
    def minds_every_board(self) -> bool:
        """Whether some rule looks at the board before or after each single press."""
        return bool(self.conditions or self.avoided)

    @cached_property
    def ordered(self) -> bool:
        """Whether the order of presses matters. Where each light moves only one way, any order meets the same end."""
        if self.minds_every_board:
            return True
        if not self.stops:
            return False
        unlocked = ~self.locked[self.edges.switch]
        switch, light, step = (column[unlocked] for column in self.edges)
        both_ways = self.reversible[switch] & (step != 0)
        can_rise = light[(step > 0) | both_ways]
        can_fall = light[(step < 0) | both_ways]
        return bool(np.isin(can_rise, can_fall).any())

    @cached_property
    def moves(self) -> list[int]:
        """The moves that are allowed, in tie-break order: a backward press comes right after its forward press."""
        unlocked = np.flatnonzero(~self.locked)
        both_ways = np.column_stack([unlocked, ~unlocked])
        is_allowed = np.column_stack([np.ones(len(unlocked), bool), self.reversible[unlocked]])
        return list(both_ways[is_allowed].tolist())

    def moves_counted_by(self, quota: int) -> list[int]:
        """The allowed moves, forward and backward, of the switches in a quota's group."""
        group = self.quotas.group(quota)
        unlocked = group[~self.locked[group]].tolist()
        return [move for switch in unlocked for move in ([switch, ~switch] if self.reversible[switch] else [switch])]

    def effect(self, move: int) -> tuple[Array, Array]:
        """The lights that a move acts on, and its signed steps."""
        switch = switch_of(move)
        start, end = self._edge_starts[switch], self._edge_starts[switch + 1]
        sign = -1 if move < 0 else 1
        return self.edges.light[start:end], self.edges.step[start:end].astype(np.int64) * sign

    def matrix(self) -> Array:
        """The steps as a dense array of its own, with a row for each light and a column for each switch."""
        matrix = np.zeros((self.lights, self.switches), np.int64)
        matrix[self.edges.light, self.edges.switch] = self.edges.step
        return matrix

    def counts_of(self, moves: Array, times: Array | int = 1) -> Array:
        """Each switch's count, after each of the moves is made so many times."""
        counts = np.zeros(self.switches, np.int64)
        np.add.at(counts, switches_of(moves), np.where(moves < 0, -times, times))
        return counts

    def cost_of(self, counts: Array) -> Array:
        """The cost of each row of counts."""
        return np.asarray(wide_enough(abs(counts), int(self.costs.sum())) @ self.costs)

    @cached_property
    def periods(self) -> list[int]:
        """For each switch, a number of presses that takes all its lights full circle."""
        if len(self.distinct_states) == 1:
            return self.distinct_states * self.switches
        states = self.states[self.edges.light].tolist()
        return [math.lcm(*states[start:end]) for start, end in pairwise(self._edge_starts.tolist())]

    @cached_property
    def most_presses(self) -> list[int]:
        """For each switch, the most presses one way that a cheapest solution can hold, unless order matters.

        Presses that go full circle could be left out, unless the switch would then fall below some quota's least, or a
        requirement names it.
        """
        leasts = self.quotas.greatest_leasts(self.switches)
        limits = self.quotas.smallest_mosts(self.switches)
        if self.stops:
            switch, light, step = (column[self.edges.step != 0] for column in self.edges)
            np.minimum.at(limits, switch, (self.states[light] - 1) // abs(step))
            does_nothing = np.bincount(switch, minlength=self.switches) == 0
            presses = np.where(does_nothing, leasts, limits).tolist()
        else:
            switches = zip(self.periods, leasts.tolist(), self.reversible.tolist(), strict=True)
            presses = [period // 2 if both_ways else least + period - 1 for period, least, both_ways in switches]
        for switch in self.requirements.named.tolist():
            presses[switch] = self.requirements.most + abs(int(self.requirements.made[switch]))
        for switch in np.flatnonzero(limits != NO_MOST).tolist():
            presses[switch] = min(presses[switch], int(limits[switch]))
        return list(presses)

    def distinct_counts(self, switch: int) -> range:
        """The counts that a cheapest solution can hold.

        Half a turn forward stands for half a turn backward too, unless a requirement could tell them apart.
        """
        most = 0 if self.locked[switch] else self.most_presses[switch]
        if not self.reversible[switch]:
            return range(most + 1)
        most_backward = most if self.requirements.names(switch) else min(most, (self.periods[switch] - 1) // 2)
        return range(-most_backward, most + 1)

    @cached_property
    def avoids_goal(self) -> bool:
        """Whether every goal board is avoided. A goal with `?` counts only if a single pattern covers all of it."""
        patterns = self.avoided.patterns
        if self.uniform and self.avoided:
            return all(np.full(self.lights, state) in self.avoided for state in range(self.modulus))
        if ANY not in self.goal:
            return self.goal in self.avoided
        return bool(((patterns == ANY) | (patterns == self.goal)).all(axis=1).any())

    @cached_property
    def choices(self) -> list[Array]:
        """For pieces that are each put down exactly once, the unlocked places of each piece; otherwise empty.

        Any quotas of exactly one press count as such pieces, if some group has more than one switch, and the groups
        list the switches in order. They may leave out only switches that a quota forbids, as it does a used piece.
        """
        quotas = self.quotas
        is_in_choice = ((quotas.least == 1) & (quotas.most == 1))[quotas.quota]
        switches, firsts = quotas.switch[is_in_choice], np.flatnonzero(np.diff(quotas.quota[is_in_choice])) + 1
        if len(firsts) + 1 >= len(switches) or (np.diff(switches) <= 0).any():
            return []
        if np.delete(quotas.smallest_mosts(self.switches), switches).any():
            return []
        return [run[~self.locked[run]] for run in np.split(switches, firsts)]

    @cached_property
    def cost_of_pieces(self) -> int:
        """The cost of putting each of `choices` down at its cheapest place. No solution of any board costs less."""
        return sum(int(self.costs[places].min()) for places in self.choices if len(places))

    @cached_property
    def most_cost(self) -> int | None:
        """A cost that no presses within the quotas exceed; None if the quotas set no such limit."""
        quotas = self.quotas
        if (cover := quotas.cover(~self.locked)) is None:
            return None
        return sum(int(quotas.most[quota]) * int(self.costs[quotas.group(quota)].max()) for quota in cover)

    @cached_property
    def _edge_starts(self) -> Array:
        """Where each switch's edges start, followed by where the last switch's end."""
        return np.searchsorted(self.edges.switch, np.arange(self.switches + 1))


def switch_of(move: int) -> int:
    return max(move, ~move)


def switches_of(moves: Array) -> Array:
    return np.asarray(np.maximum(moves, ~moves))


def moves_and_times(runs: list[tuple[int, int]]) -> tuple[Array, Array]:
    moves, times = np.array(runs, np.int64).reshape(-1, 2).T
    return moves, times
