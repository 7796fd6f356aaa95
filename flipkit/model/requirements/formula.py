"""A requirement as a tree. As in Python, a number is true unless it is 0, and a comparison is the number 1 or 0."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from flipkit.model.layout import Array

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
MIRRORED = str.maketrans("<>", "><")


@dataclass(frozen=True, slots=True)
class Count:
    """What a name stands for: the count of one switch, or the sum over a piece's places."""

    switches: range


@dataclass(frozen=True, slots=True)
class Sum:
    """The constant, plus each term times its factor."""

    constant: int
    terms: tuple[tuple[int, "Count | Comparison"], ...] = ()


@dataclass(frozen=True, slots=True)
class Comparison:
    """A chain, with a sign between each two neighbours."""

    operands: tuple[Sum, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Logic:
    """`not` has one operand, and `and` and `or` have several."""

    word: str
    operands: tuple["Formula", ...]


Formula = Sum | Logic
Node = Count | Sum | Comparison | Logic


def value_of(node: Node, counts: Array) -> Array:
    """The node's value at each row of counts, whose type must hold `size_of(node)` times the largest count."""
    match node:
        case Count(switches):
            return np.asarray(counts[:, switches.start : switches.stop].sum(axis=1, dtype=counts.dtype))
        case Sum(constant, terms):
            total = np.full(len(counts), constant, counts.dtype)
            for factor, term in terms:
                total += factor * value_of(term, counts).astype(counts.dtype, copy=False)
            return total
        case Comparison(operands, signs):
            pairs = pairwise(value_of(operand, counts) for operand in operands)
            truths = [COMPARISONS[sign](*pair) for sign, pair in zip(signs, pairs, strict=True)]
            return np.asarray(np.all(truths, axis=0))
        case Logic(word, formulas):
            truths = [value_of(formula, counts) != 0 for formula in formulas]
            return np.asarray(~truths[0] if word == "not" else (np.all if word == "and" else np.any)(truths, axis=0))


def size_of(node: Node) -> int:
    """No number on the way to the node's value is larger, if each count is -1, 0 or 1."""
    match node:
        case Count(switches):
            return len(switches)
        case Sum(constant, terms):
            return abs(constant) + sum(max(abs(factor), 1) * size_of(term) for factor, term in terms)
    return max(1, *map(size_of, node.operands))


def names_in(node: Node) -> Iterator[range]:
    """The switches of each name, as often as it stands."""
    if isinstance(node, Count):
        yield node.switches
    else:
        for inner in (term for _, term in node.terms) if isinstance(node, Sum) else node.operands:
            yield from names_in(inner)


def shape_of(node: Node, places: Array) -> Hashable:
    """The node with each switch put in another place, in a form that ignores the order of terms and of operands."""
    match node:
        case Count(switches):
            return frozenset(places[switches.start : switches.stop].tolist())
        case Sum(constant, terms):
            return constant, frozenset(Counter((factor, shape_of(term, places)) for factor, term in terms).items())
        case Comparison(operands, signs):
            shapes = [shape_of(operand, places) for operand in operands]
            links = zip(shapes, signs, shapes[1:], strict=False)
            return frozenset(frozenset([(a, sign, b), (b, sign.translate(MIRRORED), a)]) for a, sign, b in links)
        case Logic(word, formulas):
            return word, frozenset(shape_of(formula, places) for formula in formulas)
