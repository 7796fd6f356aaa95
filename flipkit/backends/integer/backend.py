"""The program for one board, and the tie-break on it.

The unknowns are the presses of each move. A light ends at its start plus its steps, less a whole number of turns if it
wraps. With `closest`, each light has an unknown that frees it from the goal, and their sum is minimised first.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.base import Backend, Outcome, Support
from flipkit.backends.limits import Limits
from flipkit.backends.program import Program, Terms, value_of
from flipkit.backends.progress import Progress
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.symbols import ANY

if TYPE_CHECKING:
    from flipkit.backends.highs import Highs, Values

MOST_TERMS = 1_000_000
MOST_SUM = 2**34  # of a row's terms. A float64 holds that to about a millionth
MOST_PLACE = 2**16  # of a digit in the tie-break's objective


class Integer(Backend):
    name = "integer"

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        if problem.ordered:
            return Support("the order of presses matters")
        if (terms := problem.wiring.size) > MOST_TERMS:
            return Support(f"its program would have {terms:,} terms, and the limit is {MOST_TERMS:,}")
        switch, light, _ = problem.edges
        most = np.array([min(most, MOST_SUM + 1) for most in problem.most_presses], float) * ~problem.locked
        sums = np.bincount(light, most[switch] * abs(_short_steps(problem)))
        if max(sums.max(initial=0), most @ problem.costs) > MOST_SUM:
            return Support("its sums are too large for floating point to keep exact")
        return Support()

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        from flipkit.backends.highs import Highs

        progress.stats.begin("highs")
        problem, program = self.problem, Program()
        highs = Highs(program, limits, progress.stats)
        switches = map(switch_of, problem.moves)
        cost = {program.unknown(0, problem.most_presses[s]): int(problem.costs[s]) for s in switches}
        misses = self._require_goal(program, board, limits)

        def report(values: "Values | None", bound: int | None) -> None:
            if values is not None:
                progress.found(self.name, self._counts(values), value_of(cost, values), value_of(misses, values))
            if bound is not None:
                (progress.proved if objective is cost else progress.proved_missed)(bound)

        values = None
        for objective in [misses, cost] if misses else [cost]:
            if (values := highs.minimise(objective, values, report)) is None:
                yield Outcome(self.name, reason="integer programming")
                return
            report(values, least := value_of(objective, values))
            program.require(objective, least, least)
        for cheapest in self._in_order(highs, values):
            yield Outcome(self.name, self._counts(cheapest))

    def _require_goal(self, program: Program, board: Array, limits: Limits) -> Terms:
        """Add the rows. Gives the unknowns that count the missed lights."""
        problem, misses = self.problem, {}
        ends: list[dict[int, int]] = [{} for _ in board]
        unknown_of = {move: at for at, move in enumerate(problem.moves)}
        edges = map(np.ndarray.tolist, (*problem.edges[:2], _short_steps(problem)))
        for switch, light, step in zip(*edges, strict=True):
            limits.check()
            ends[light] |= {unknown_of[m]: times for m, times in ((switch, step), (~switch, -step)) if m in unknown_of}
        common = {program.unknown(0, problem.modulus - 1): -1} if problem.uniform else {}
        lights = zip(ends, board.tolist(), problem.goal.tolist(), problem.states.tolist(), strict=True)
        for end, start, goal, k in lights:
            limits.check()
            if not problem.stops and goal != ANY:
                least, most = program.span(end)
                end[program.unknown((start + least) // k, (start + most) // k)] = -k
            if problem.stops if goal == ANY else problem.closest:
                program.require(end, -start, k - 1 - start)
            if goal != ANY and not problem.closest:
                program.require(end | common, goal - start, goal - start)
            elif goal != ANY:
                misses[miss := program.unknown(0, 1)] = 1
                program.require(end | common | {miss: goal + 1 - k}, high=goal - start)
                program.require(end | common | {miss: k - 1 if common else goal}, low=goal - start)
        return misses

    def _in_order(self, highs: "Highs", values: "Values | None") -> Iterator["Values"]:
        """Every solution. The next differs from the last at the latest move that can take a less favoured count."""
        program = highs.program
        moves, greatest, limit = len(self.problem.moves), self.problem.greatest, program.high.copy()
        while values is not None:
            yield (last := self._first(highs, values))
            values = None
            for move in reversed(range(moves)):
                low, high = (0, last[move] - 1) if greatest else (last[move] + 1, limit[move])
                program.low[move], program.high[move] = low, high
                if low <= high and (values := highs.minimise({})) is not None:
                    break
                program.low[move], program.high[move] = 0, limit[move]

    def _first(self, highs: "Highs", values: "Values") -> "Values":
        """Fix the moves as the tie-break prefers, as many at a time as can be the digits of one objective."""
        program, moves, sign, at = highs.program, len(self.problem.moves), -1 if self.problem.greatest else 1, 0
        while at < moves:
            digits = {at: sign}
            while (at := at + 1) < moves:
                radix = program.high[at] - program.low[at] + 1
                if abs(next(iter(digits.values()))) * radix > MOST_PLACE:
                    break
                digits = {move: place * radix for move, place in digits.items()} | {at: sign}
            if value_of(digits, values) > program.span(digits)[0]:
                values = values if (better := highs.minimise(digits, values)) is None else better
            for move in digits:
                program.low[move] = program.high[move] = values[move]
        return values

    def _counts(self, values: "Values") -> Array:
        moves = np.array(self.problem.moves, np.int64)
        return self.problem.counts_of(moves, np.array(values[: len(moves)], np.int64))


def _short_steps(problem: Problem) -> Array:
    """The steps, those that wrap taken the short way round."""
    step, k = problem.edges.step, problem.states[problem.edges.light]
    return np.asarray(np.clip(step, -k, k) if problem.stops else k // 2 - (k // 2 - step) % k)
