"""Sums as clauses. A term is a literal and the amount that it adds when it is true."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from math import gcd

from flipkit.backends.shared.work import Work

Clause = list[int]
Term = tuple[int, int]

MOST_COUNTED = 32  # the highest that a sequential counter counts. A sum with a higher limit is added in binary
MOST_UNARY = 500  # the same limit, for a sum whose bound tightens


class Cnf:
    """Writes clauses to `add`.

    The new variables of all but `unary` are determined by their terms, so they do not multiply the models.
    """

    def __init__(self, add: Callable[[Clause], object], variables: int) -> None:
        self.add, self.variables = add, variables
        self.true = self.variable()
        add([self.true])

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def parity(self, literals: Sequence[int]) -> int:
        """A literal that is true when an odd number of these are."""
        odd = self.variable()
        for signs in product((1, -1), repeat=len(literals)):
            # This clause applies where the literals that it negates are true, and the others false.
            signed = [sign * literal for sign, literal in zip(signs, literals, strict=True)]
            self.add([*signed, odd if signs.count(-1) % 2 else -odd])
        return odd

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true when some of these are."""
        if len(literals) == 1:
            return literals[0]
        some = self.variable()
        self.add([-some, *literals])
        for literal in literals:
            self.add([some, -literal])
        return some

    def require_between(self, terms: Sequence[Term], least: int, most: int) -> Work[None]:
        """The sum is from `least` to `most`. No amount is negative."""
        greatest = sum(amount for _, amount in terms)
        top = most + 1 if most < greatest else least  # how high a counter would have to count
        if least > greatest:
            self.add([-self.true])
        elif top <= MOST_COUNTED:
            reaches = yield from self._reaches(terms, top)
            self.add([reaches[least]])
            self.add([-reaches[top] if most < greatest else self.true])
        else:
            bits = yield from self.binary(terms)
            # A number is at least n when its complement is at most the complement of n.
            for clause in *at_most(bits, most), *at_most([-bit for bit in bits], 2 ** len(bits) - 1 - least):
                self.add(clause)

    def at_least(self, terms: Sequence[Term], least: int) -> Work[int]:
        """A literal that is true when the sum is at least this."""
        least -= sum(amount for _, amount in terms if amount < 0)
        terms = _positive(terms)
        room = sum(amount for _, amount in terms) - least  # for the terms that are false
        if least <= 0 or room < 0:
            return self.true if least <= 0 else -self.true
        if room + 1 < least:  # it is shorter to count those
            return -(yield from self.at_least([(-literal, amount) for literal, amount in terms], room + 1))
        if all(amount >= least for _, amount in terms):
            return self.any_of([literal for literal, _ in terms])
        if least <= MOST_COUNTED:
            return (yield from self._reaches(terms, least))[least]
        enough = self.true  # whether the bits so far are at least those of `least`
        for place, bit in enumerate((yield from self.binary(terms))):
            enough = -self.any_of([-bit, -enough]) if least >> place & 1 else self.any_of([bit, enough])
        return enough

    def _reaches(self, terms: Iterable[Term], top: int) -> Work[list[int]]:
        """For each n up to `top`, a literal that is true when the sum is n or more: a sequential counter."""
        reaches = [self.true] + [-self.true] * top
        for literal, amount in terms:
            yield None
            for n in range(top, 0, -1):
                already, nearly = reaches[n], reaches[max(n - amount, 0)]
                if nearly != -self.true:
                    now = reaches[n] = self.variable()
                    for clause in [now, -already], [now, -nearly, -literal], [-now, already, literal], [-now, nearly]:
                        self.add(clause)
        return reaches

    def residue(self, terms: Iterable[Term], k: int) -> Work[dict[int, int]]:
        """A literal for each value that the sum can have mod k. With two states, this is a chain of exclusive ors."""
        total = {0: self.true}
        for literal, amount in terms:
            yield None
            total = self._plus(total, literal, amount % k, k)
        return total

    def _plus(self, old: dict[int, int], literal: int, amount: int, k: int) -> dict[int, int]:
        """The literals of a residue after one more term. `old` has a literal for each value that it could have."""
        if amount == 0:
            return old
        if len(old) == 1:
            return {0: -literal, amount: literal}
        if old.keys() == {0, amount} and 2 * amount == k:
            odd = self.parity([old[amount], literal])
            return {0: -odd, amount: odd}
        new = {value: self.variable() for value in sorted({*old, *((value + amount) % k for value in old)})}
        for value, was in old.items():
            same, moved = new[value], new[(value + amount) % k]
            for clause in [-was, literal, same], [-was, -literal, moved], [-was, same, moved]:
                self.add(clause)
        for value, now in new.items():
            self.add([-now, literal, old.get(value, -self.true)])
            self.add([-now, -literal, old.get((value - amount) % k, -self.true)])
        return new

    def binary(self, terms: Iterable[Term]) -> Work[list[int]]:
        """The bits of the sum, lowest first, through full adders. No amount is negative."""
        places: defaultdict[int, deque[int]] = defaultdict(deque)  # for each place, the bits still to add there
        for literal, amount in terms:
            for place in range(amount.bit_length()):
                if amount >> place & 1:
                    places[place].append(literal)
        total: list[int] = []
        while places:
            waiting = places.pop(len(total), deque([-self.true]))
            while len(waiting) > 1:
                yield None
                inputs = [waiting.popleft() if waiting else -self.true for _ in range(3)]
                waiting.append(self.parity(inputs))
                carry = self.variable()
                places[len(total) + 1].append(carry)
                for a, b in combinations(inputs, 2):
                    self.add([-a, -b, carry])
                    self.add([a, b, -carry])
            total.append(waiting[0])
        return total

    def equal(self, terms: Sequence[Term], target: int) -> Work[list[int]]:
        """Literals that all hold exactly when the sum is the target."""
        target -= sum(amount for _, amount in terms if amount < 0)
        total = yield from self.binary(_positive(terms))
        if target >> len(total):
            return [-self.true]
        return [bit if target >> place & 1 else -bit for place, bit in enumerate(total)]

    def unary(self, literals: Sequence[int]) -> Work[list[int]]:
        """For each n from 0, a literal that is forced true when more than n of these are: a totalizer.

        python-sat has one too, but it cannot be stopped, and turns Ctrl-C into an error of its own.
        """
        if len(literals) < 2:
            return list(literals)
        half = len(literals) // 2
        left = yield from self.unary(literals[:half])
        right = yield from self.unary(literals[half:])
        more_than = [self.variable() for _ in literals]
        # For each n from 0, the literals of a clause that say "fewer than n". Fewer than 0 is false, so it has none.
        left_fewer_than = [[], *([-literal] for literal in left)]
        right_fewer_than = [[], *([-literal] for literal in right)]
        for i, left_fewer in enumerate(left_fewer_than):
            yield None
            for j, right_fewer in enumerate(right_fewer_than):
                if i or j:  # at least i on the left and j on the right make at least i + j
                    self.add([*left_fewer, *right_fewer, more_than[i + j - 1]])
        return more_than

    def bound(self, terms: list[Term]) -> Work[Callable[[int], int]]:
        """A function from a limit to a literal which, when it is assumed, keeps the sum within that limit.

        A small sum is counted in unary, which propagates best. That takes n² clauses, so a large sum goes through
        binary adders, which take a few clauses for each bit of each amount.
        """
        unit = gcd(*(amount for _, amount in terms)) or 1
        units = sum(amount for _, amount in terms) // unit
        if units <= MOST_UNARY:
            one_for_each_unit = [literal for literal, amount in terms for _ in range(amount // unit)]
            more_than = [*(yield from self.unary(one_for_each_unit)), -self.true]
            return lambda limit: -more_than[min(limit // unit, units)]
        total = yield from self.binary(terms)

        @cache
        def within(limit: int) -> int:
            selector = self.variable()
            for clause in at_most(total, limit):
                self.add([-selector, *clause])
            return selector

        return within


def _positive(terms: Iterable[Term]) -> list[Term]:
    """A term with a negative amount is that constant, which is left out, plus a term of the opposite literal."""
    return [(literal if amount > 0 else -literal, abs(amount)) for literal, amount in terms]


def at_most(bits: Sequence[int], limit: int) -> Iterator[Clause]:
    """Clauses that keep a binary number, lowest bit first, from passing the limit."""
    if limit >> len(bits):  # no number of so few bits can pass it
        return
    for place, bit in enumerate(bits):
        if not limit >> place & 1:  # a 1 here needs a 0 at some higher place where the limit has a 1
            yield [-bit, *(-bits[higher] for higher in range(place + 1, len(bits)) if limit >> higher & 1)]
