"""A System as clauses, with no elimination.

A switch's count is a binary number. Each bit adds a constant to a row's running sum mod k, which has one literal for
each value that it can take. With two states, that is a chain of exclusive ors. The target is not in the clauses: it is
a set of literals, so that one solver can serve every board.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

from flipkit.backends.base import TooLarge
from flipkit.backends.system import System
from flipkit.backends.watch import Watch
from flipkit.model.layout import Array

Clause = list[int]

MOST_CLAUSES = 50_000_000


def require_encodable(system: System) -> None:
    k = system.states
    clauses = (len(system.step) * (4 if k == 2 else 5 * k) + 28 * system.columns) * (k - 1).bit_length()
    if clauses > MOST_CLAUSES:
        raise TooLarge(f"sat would need about {clauses:,} clauses, and its limit is {MOST_CLAUSES:,}")


class Cnf:
    """Writes a System's clauses to `add`. Variables 1, 2, ... are the switches' bits, lowest first."""

    def __init__(self, system: System, add: Callable[[Clause], object], watch: Watch) -> None:
        self.add, self.states = add, system.states
        width = (self.states - 1).bit_length()
        self.bits = [range(1 + switch * width, 1 + (switch + 1) * width) for switch in range(system.columns)]
        self.weights = [cost << place for cost in system.costs.tolist() for place in range(width)]
        self.variables = len(self.weights)
        self.true = self.variable()
        add([self.true])
        for bits in self.bits:
            watch.check()
            for clause in at_most(bits, self.states - 1):
                add(clause)
        self._sums = []
        for start, end in pairwise(system.row_starts().tolist()):
            total = {0: self.true}
            for switch, step in zip(system.column[start:end].tolist(), system.step[start:end].tolist(), strict=True):
                watch.check()
                for place, bit in enumerate(self.bits[switch]):
                    total = self._plus(total, bit, (step << place) % self.states)
            self._sums.append(total)

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def parity(self, literals: Sequence[int]) -> int:
        """A literal that is true when an odd number of these are."""
        odd = self.variable()
        for signs in product((1, -1), repeat=len(literals)):
            self.add([*map(int.__mul__, signs, literals), odd if signs.count(-1) % 2 else -odd])
        return odd

    def _plus(self, old: dict[int, int], bit: int, step: int) -> dict[int, int]:
        """The sum after adding `step` if `bit` is true."""
        k, false = self.states, -self.true
        if step == 0:
            return old
        if len(old) == 1:
            return {0: -bit, step: bit}
        if k == 2:
            odd = self.parity([old[1], bit])
            return {0: -odd, 1: odd}
        new = {value: self.variable() for value in sorted({*old, *((value + step) % k for value in old)})}
        for value, was in old.items():
            same, moved = new[value], new[(value + step) % k]
            for clause in [-was, bit, same], [-was, -bit, moved], [-was, same, moved]:
                self.add(clause)
        for value, now in new.items():
            self.add([-now, bit, old.get(value, false)])
            self.add([-now, -bit, old.get((value - step) % k, false)])
        return new

    def literals(self, target: Array) -> list[int]:
        """What must be true for each row to reach its target."""
        literals = []
        for total, wanted in zip(self._sums, target.tolist(), strict=True):
            literals += [total.get(wanted, -self.true), *(-total[value] for value in total if value != wanted)]
        return list(dict.fromkeys(literals))


def at_most(bits: Sequence[int], limit: int) -> Iterator[Clause]:
    """Clauses that keep a binary number, lowest bit first, from passing the limit."""
    for place, bit in enumerate(bits):
        if not limit >> place & 1 and limit >> len(bits) == 0:
            yield [-bit, *(-bits[higher] for higher in range(place + 1, len(bits)) if limit >> higher & 1)]
