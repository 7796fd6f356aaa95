"""The one test of a move. The check of every answer, `verify`, the page and the sampler all use it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import repeat
from typing import Literal, NamedTuple

import numpy as np

from flipkit.model.conditions import Alternative, Test
from flipkit.model.features import PLAYABLE, require_handled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.quota_table import NO_MOST

Ban = Literal["locked", "reversible"]  # the rule by which a move can be made on no board at all


class Jam(NamedTuple):
    """A press that cannot be made, and why."""

    number: int  # of the press, from 1; or 0 if the start itself is avoided, and then `move` means nothing
    move: int
    rule: Ban | Literal["when", "ends", "quotas", "avoid"]  # "when" stands for any condition
    culprit: int = -1  # the light that fails the condition or would pass its end, or the quota that is used up
    states: tuple[int, ...] = ()  # that the condition asks of that light, or the avoided pattern


class _Press(NamedTuple):
    """All that the rules say about one move."""

    move: int
    ban: Ban | None
    effect: list[tuple[int, int, int]]  # each light, with its step and its number of states
    alternatives: list[Alternative]
    mosts: list[tuple[int, int]]  # each quota that limits it, with that quota's most


def follow(problem: Problem, board: Array, runs: Iterable[tuple[int, int]]) -> tuple[Array, Jam | None]:
    """The board after each move is made so many times, in order, up to the first press that cannot be made.

    More presses may follow these, so it does not ask whether the quotas' leasts or the requirements are met.
    """
    require_handled(problem.features, PLAYABLE, "replay these presses")
    game = _Game(problem, board)
    if game.board in problem.avoided:
        return game.board, Jam(0, 0, "avoid", states=tuple(problem.avoided.pattern_of(game.board).tolist()))
    press_of = cache(partial(_press, problem))
    one_by_one = problem.minds_every_board  # otherwise, a run of any length is made at once
    for move, times in runs:
        for at_once in repeat(1, times) if one_by_one else [times]:
            if jam := game.make(press_of(move), at_once):
                return game.board, jam
    return game.board, None


def _press(problem: Problem, move: int) -> _Press:
    switch = switch_of(move)
    ban: Ban | None = None
    if problem.locked[switch]:
        ban = "locked"
    elif move < 0 and not problem.reversible[switch]:
        ban = "reversible"
    lights, steps = problem.effect(move)
    effect = list(zip(lights.tolist(), steps.tolist(), problem.states[lights].tolist(), strict=True))
    mosts = [(quota, int(problem.quotas.most[quota])) for quota in problem.quotas.of(switch)]
    return _Press(move, ban, effect, problem.conditions.of(switch), [each for each in mosts if each[1] != NO_MOST])


class _Game:
    """A board and the quotas' tallies, as presses are made."""

    def __init__(self, problem: Problem, board: Array) -> None:
        self.board = board.astype(np.int64)
        self._problem = problem
        self._states = self.board.data  # the same memory, whose items are Python integers and quick to reach
        self._tallies = defaultdict[int, int](int)
        self._made = 0

    def make(self, press: _Press, times: int) -> Jam | None:
        """Make the press so many times, or until it jams. Conditions and avoided boards are tested only once."""
        if press.ban:
            return Jam(self._made + 1, press.move, press.ban)
        if test := self._failed_test(press.alternatives):
            allowed = np.flatnonzero(test.allows[: self._problem.states[test.light]])
            return Jam(self._made + 1, press.move, "when", test.light, tuple(allowed.tolist()))
        function = self._problem.conditions.function_of.get(switch_of(press.move))
        if function and not function(self.board):
            return Jam(self._made + 1, press.move, "when")
        jam = None
        for room, rule, culprit in self._rooms(press):
            if room < times:
                times, jam = room, Jam(self._made + room + 1, press.move, rule, culprit)
        self._advance(press, times)
        if self.board in (avoided := self._problem.avoided):
            pattern = tuple(avoided.pattern_of(self.board).tolist())
            self._advance(press, -times)
            return Jam(self._made + 1, press.move, "avoid", states=pattern)
        return jam

    def _failed_test(self, alternatives: list[Alternative]) -> Test | None:
        """None if the board passes all the tests of some alternative. Otherwise, a test that fails in the first."""
        first_failure = None
        for tests in alternatives:
            failure = next((test for test in tests if not test.allows[self._states[test.light]]), None)
            if failure is None:
                return None
            first_failure = first_failure or failure
        return first_failure

    def _rooms(self, press: _Press) -> Iterable[tuple[int, Literal["ends", "quotas"], int]]:
        """Each limit on how often the press can now be made: that number, its rule, and the light or the quota."""
        if self._problem.stops:
            for light, step, states in press.effect:
                if step:
                    distance = states - 1 - self._states[light] if step > 0 else self._states[light]
                    yield distance // abs(step), "ends", light
        for quota, most in press.mosts:
            yield most - self._tallies[quota], "quotas", quota

    def _advance(self, press: _Press, times: int) -> None:
        for light, step, states in press.effect:
            self._states[light] = (self._states[light] + times * step) % states
        for quota, _ in press.mosts:
            self._tallies[quota] += times
        self._made += times
