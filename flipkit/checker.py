"""Checks a proof that `flipkit export --to proof` wrote. It needs only NumPy: `python checker.py proof.json`.

A press of a switch has a cost, and adds steps to lights, which wrap round at their numbers of states. A switch's count
is its number of presses, negative for backward. The file states a puzzle, and claims its least cost or that it has no
solution. Only the puzzle is taken as given. Within the limits below no sum reaches 2^52, so integers are exact.
"""

import json
import math
import sys
from typing import Any

import numpy as np

MOST_BYTES, MOST_LIGHTS, MOST_SWITCHES, MOST_PATTERNS, MOST_K, MOST_NUMBER = 2**28, 2500, 2500, 25_000, 256, 10**6
HELD_PRICES = 2**25  # about how many the search keeps in memory. It changes only the speed
MALFORMED, NOT_SHOWN = 2, 5  # exit codes


def require(condition: object, otherwise: str, exit_code: int = NOT_SHOWN) -> None:
    if not condition:
        print("Malformed:" if exit_code == MALFORMED else "Not shown:", otherwise, file=sys.stderr)
        sys.exit(exit_code)


def show_progress(text: str) -> None:
    print(f"{text:30}\r" if sys.stderr.isatty() else "", end="", file=sys.stderr, flush=True)


def fields(pairs: Any, what: str, keys: str) -> dict[str, Any]:
    fits = type(pairs) is tuple and sorted(key for key, _ in pairs) == sorted(keys.split())
    require(fits, f"{what} must be an object with just these keys, once each: {keys}", MALFORMED)
    return dict(pairs)


def listed(values: Any, what: str, most: int) -> Any:
    require(type(values) is list and len(values) <= most, f"{what} must be a list of at most {most} items", MALFORMED)
    return values


def numbers(values: Any, what: str, length: int, least: int = -MOST_NUMBER, most: int = MOST_NUMBER) -> np.ndarray:
    fits = type(values) is list and len(values) == length and all(type(v) is int and least <= v <= most for v in values)
    require(fits, f"{what} must be a list of whole numbers from {least} to {most}, of length {length}", MALFORMED)
    return np.array(values, np.int64)


class Puzzle:
    """`states` has each light's number of states, and k is their lcm. `steps[light, switch]` is taken mod k."""

    def __init__(self, proof: dict[str, Any]) -> None:
        lights = len(listed(proof["states"], "states", MOST_LIGHTS))
        self.states, self.k = numbers(proof["states"], "states", lights, 2, MOST_K), math.lcm(*proof["states"])
        require(2 <= self.k <= MOST_K, f"the states' least common multiple must be from 2 to {MOST_K}", MALFORMED)
        self.is_uniform = proof["goal"] == "uniform" and (self.states == self.k).all()  # all lights in any one state
        goal = [0] * lights if self.is_uniform else listed(proof["goal"], 'goal (or "uniform", on like lights)', lights)
        self.is_free = np.array([state is None for state in goal])  # such a light may end in any state
        self.goal = numbers([0 if state is None else state for state in goal], "goal", lights, 0)
        self.start = numbers(proof["start"], "start", lights, 0)
        require((np.maximum(self.start, self.goal) < self.states).all(), "a state is too high for its light", MALFORMED)
        entries = listed(proof["switches"], "switches", MOST_SWITCHES)
        switches = [fields(entry, "a switch", "name cost reversible steps") for entry in entries]
        self.costs = numbers([switch["cost"] for switch in switches], "the costs", len(switches), 1)
        self.is_reversible = np.array([switch["reversible"] is True for switch in switches], bool)
        self.steps = np.zeros((lights, len(switches)), np.int64)
        for at, switch in enumerate(switches):
            require(type(switch["reversible"]) is bool, f"reversible of switch {at} must be true or false", MALFORMED)
            for light, step in (numbers(pair, "a step", 2) for pair in listed(switch["steps"], "steps", MOST_LIGHTS)):
                require(0 <= light < lights, f"switch {at} steps light {light}, which does not exist", MALFORMED)
                self.steps[light, at] = (self.steps[light, at] + step) % self.k
        print(f"Puzzle: {lights} lights, {len(switches)} switches, {self.is_reversible.sum()} of them reversible")
        ends = ["uniform"] * lights if self.is_uniform else np.where(self.is_free, "any", self.goal.astype(str))
        for name, values in {"states": self.states, "start": self.start, "goal": ends, "costs": self.costs}.items():
            print(f"  {name}:", ", ".join(map("{} (x{})".format, *np.unique(values, return_counts=True))))

    def check_certificate(self, weights: np.ndarray) -> None:
        """Weigh the lights. If play keeps their sum mod k, and all goal boards share one, the start must share it."""
        require(not (weights @ self.steps % self.k).any(), "a press changes the weighted sum")
        require(not (weights * self.states % self.k).any(), "wrapping round changes the weighted sum")
        between_goals = weights.sum() if self.is_uniform else weights[self.is_free]
        require(not np.any(between_goals % self.k), "the goal boards differ in their weighted sums")
        require(weights @ (self.start - self.goal) % self.k, "the start has the weighted sum of the goal")

    def residues(self, changes: np.ndarray) -> np.ndarray:
        """Each column is a board less the goal. It maps linearly to 0 mod k exactly if that board is a goal board."""
        scaled = changes * (self.k // self.states)[:, None]
        return np.asarray((scaled - scaled[0] if self.is_uniform else scaled[~self.is_free]) % self.k)

    def check_solution(self, counts: np.ndarray, cost: int) -> None:
        """Presses add up in any order, so the counts alone say where the lights end."""
        require((self.is_reversible | (counts >= 0)).all(), "a switch that is not reversible is pressed backward")
        require(not self.residues((self.start + self.steps @ counts - self.goal)[:, None]).any(), "the goal is missed")
        require(int(abs(counts) @ self.costs) == cost, "the counts do not have the claimed cost")

    def check_patterns(self, quiet: np.ndarray) -> None:
        """Mod k, solutions differ by the kernel of `matrix`, whose size is k^switches / |image|. If the patterns (the
        rows of `quiet`) lie in it and span that many, every solution is, mod k, the counts plus a sum of patterns."""
        matrix = self.residues(self.steps)
        require(not (matrix @ quiet.T % self.k).any(), "a pattern does not lead from one solution to another")
        spanned, image = math.prod(growth(quiet, self.k)), math.prod(growth(matrix.T, self.k))
        require(spanned * image == self.k ** len(self.costs), "the patterns do not give every solution")

    def check_nothing_is_cheaper(self, counts: np.ndarray, quiet: np.ndarray) -> None:
        """A switch's unit is the gcd of k and its residues, so its count matters only mod k/unit. Call c more presses a
        move by c·unit, priced at the fewest that act alike. Parts that no pattern links add up: search each alone."""
        units = np.gcd.reduce(self.residues(self.steps), axis=0, initial=self.k)[:, None]
        forward = (counts[:, None] + np.arange(self.k) // units) % (self.k // units)
        presses = np.where(self.is_reversible[:, None], np.minimum(forward, self.k // units - forward), forward)
        require((presses[:, 0] == abs(counts)).all(), "a cheaper solution presses some switch less often")
        prices, patterns, part = presses * self.costs[:, None], quiet * units.T % self.k, np.arange(len(counts))
        for is_moved in patterns != 0:  # give one label to all the parts that this pattern touches
            part[np.isin(part, part[is_moved])] = part[is_moved].max(initial=0)
        for label in np.unique(part[patterns.any(axis=0)]):
            on_part = patterns[:, part == label]
            search(on_part[on_part.any(axis=1)], prices[part == label], self.k)


def growth(vectors: np.ndarray, k: int) -> list[int]:
    """The factor by which each vector enlarges the span mod k of those before it.

    As columns of a matrix, the first j span as many vectors as their rows do (by the Smith form), so count by rows.
    Euclid's algorithm leaves one row with an entry g in the first column, so the factor is f = k/gcd(g, k). The sums of
    rows that are 0 in that column are spanned by f times that row and the other rows. Go on to their next column.
    """
    rows, factors = vectors.T.copy(), list[int]()
    while rows.shape[1]:
        show_progress(f"counting: {len(factors) / len(vectors):.0%}")
        while len(nonzero := np.flatnonzero(rows[:, 0])) > 1:
            pivot, *others = nonzero[rows[nonzero, 0].argsort()]
            rows[others] = (rows[others] - rows[others, :1] // rows[pivot, 0] * rows[pivot]) % k
        factors.append(k // math.gcd(k, *rows[nonzero, 0]))
        rows[nonzero] = rows[nonzero] * factors[-1] % k
        rows = rows[:, 1:]
    return factors


def search(patterns: np.ndarray, prices: np.ndarray, k: int) -> None:
    """Show that no sum of the patterns lowers the total price. `prices[s, v]` is that of switch s, if moved by v.

    Level i adds pattern i from 0 to `radix` - 1 times, since `radix` times it is a sum of later ones. Switches on which
    all patterns from i on agree move together, so they form a class with summed prices. The level moves class c by
    `shifts[c]` each time, and merges it into class `joins[c]`. Later levels move class d by multiples of `strides[d]`.
    """
    levels, class_of, strides = list[Any](), np.zeros(len(prices), np.int64), np.array([k])
    for pattern, radix in zip(patterns[::-1], growth(patterns[::-1], k), strict=True):  # from the last level up
        classes, class_of = np.unique(class_of * k + pattern, return_inverse=True)
        joins, shifts = np.divmod(classes, k)
        levels.insert(0, (radix, shifts, joins, strides))
        strides = np.gcd(strides[joins], shifts)

    def branch(tables: np.ndarray, depth: int, begin: float, end: float) -> None:
        """`tables[c, v, b]` is class c's price if moved by v, in branch b. The classes' least prices, summed, bound b
        from below, so drop b if they reach the unmoved total. After the last level they are its exact price."""
        require(depth < len(levels), "a cheaper solution exists")
        show_progress(f"searching: {begin:.1%}")  # `begin` and `end` serve only this
        (radix, shifts, joins, strides), kept = levels[depth], []
        moves = np.arange(k) // strides[:, None] * strides[:, None]  # rounded down, so all are ones that can be made
        for times, reached in enumerate(np.linspace(begin, end, radix + 1)[1:]):
            merged = np.zeros((len(strides), *tables.shape[1:]), tables.dtype)
            for shift in np.unique(shifts):  # a class is its join and its shift, so `+=` meets no index twice
                old = np.flatnonzero(shifts == shift)
                merged[joins[old]] += tables[old[:, None], (moves[joins[old]] + times * shift) % k]
            kept.append(merged.compress(merged.min(axis=1).sum(axis=0) < prices[:, 0].sum(), axis=2))
            if sum(each.size for each in kept) > (HELD_PRICES // len(levels) if times < radix - 1 else 0):
                branch(np.concatenate(kept, axis=2), depth + 1, begin, reached)
                kept, begin = [], reached

    root = np.zeros((len(strides), k, 1), np.min_scalar_type(prices.max(axis=1).sum()))  # no entry can exceed this
    np.add.at(root, class_of, prices[:, :, None].astype(root.dtype))
    sys.setrecursionlimit(max(sys.getrecursionlimit(), len(levels) + 200))
    branch(root, 0, 0, 1)


def check(text: bytes) -> str:
    require(len(text) <= MOST_BYTES, f"a proof has at most {MOST_BYTES} bytes", MALFORMED)
    pairs = json.loads(text, object_pairs_hook=tuple)  # as pairs, so that a repeated key shows
    claim = "certificate" if type(pairs) is tuple and "certificate" in dict(pairs) else "counts cost quiet"
    proof = fields(pairs, "a proof", f"format states start goal switches {claim}")
    require(repr(proof["format"]) == "1", "this checker reads format 1", MALFORMED)
    puzzle = Puzzle(proof)
    if claim == "certificate":
        puzzle.check_certificate(numbers(proof["certificate"], "certificate", len(puzzle.states)))
        return "there is no solution"
    require(type(proof["cost"]) is int, "cost must be a whole number", MALFORMED)
    counts = numbers(proof["counts"], "counts", len(puzzle.costs))
    patterns = [numbers(each, "a pattern", len(counts)) for each in listed(proof["quiet"], "quiet", MOST_PATTERNS)]
    quiet = np.array(patterns or [0 * counts]) % puzzle.k
    puzzle.check_solution(counts, proof["cost"])
    puzzle.check_patterns(quiet)
    puzzle.check_nothing_is_cheaper(counts, quiet)
    return f"the least cost is {proof['cost']}"


if __name__ == "__main__":
    require(len(sys.argv) == 2, "name one file, as in: python checker.py proof.json", MALFORMED)
    try:
        print("Proved:", check(open(sys.argv[1], "rb").read(MOST_BYTES + 1)))  # noqa: PTH123, SIM115
    except (OSError, ValueError, RecursionError) as error:
        require(False, f"cannot read the proof: {error}", MALFORMED)
    except (MemoryError, KeyboardInterrupt) as stop:
        require(False, f"the check was stopped by {type(stop).__name__}")
