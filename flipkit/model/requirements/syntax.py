"""Reads a requirement by this part of Python's grammar. The class has a method for each line.

    either     = both {"or" both}
    both       = negation {"and" negation}
    negation   = {"not"} comparison
    comparison = sum {("<" | "<=" | "==" | "!=" | ">=" | ">") sum}
    sum        = product {("+" | "-") product}
    product    = factor {"*" factor}
    factor     = {"+" | "-"} (number | name | quoted name | "(" either ")")

Python's own `ast` will not do: it nests a sum once for each term, and so fails on a few thousand.
"""

import keyword
import math
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.layout import Layout
from flipkit.model.requirements.formula import COMPARISONS, Comparison, Count, Formula, Logic, Sum

MOST_NUMBER = 1_000_000
MOST_BRACKETS = 20  # within one another

QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
# A quoted name; a number; a word; a sign, such as the `**` that is refused; or any other character.
TOKEN = re.compile(rf"""{QUOTED}|[0-9][\w.]*|[^\s!-/:-@\[-^`{{-~]+|[<>=!]=|=>|\*\*|&&|\|\||\S""")
END = ""

IN_QUOTES = "a name that is not a plain word goes in quotes, as in '1,2'"
ALLOWED = "a requirement may hold names, whole numbers, + - *, comparisons, and, or, not and brackets"
CURLY = dict.fromkeys("\N{LEFT SINGLE QUOTATION MARK}\N{LEFT DOUBLE QUOTATION MARK}", "write straight quotes")
MENDS = {
    **dict.fromkeys("=\N{LESS-THAN OR EQUAL TO}\N{GREATER-THAN OR EQUAL TO}\N{NOT EQUAL TO}", "write ==, !=, <= or >="),
    "=>": 'for "if a then b", write not a or b; to compare, write >=',
    **dict.fromkeys(["&", "&&"], "write and"),
    **dict.fromkeys(["|", "||"], "write or"),
    **dict.fromkeys(["!", "~"], "write not"),
    **dict.fromkeys([",", "@"], IN_QUOTES),
    **dict.fromkeys("'\"", "close each quote; in a file, give each requirement a line of its own"),
    ")": "remove it, or open a bracket before it",
    "not": "put it in brackets with what it denies",
}


def parse(text: str, layout: Layout) -> Formula:
    """Raises PuzzleError, which quotes the part at fault."""
    return _Parser(text, layout).whole()


class _Parser:
    def __init__(self, text: str, layout: Layout) -> None:
        self._text, self._layout = text, layout
        self._matches = list(TOKEN.finditer(text))
        self._tokens = [*(match[0] for match in self._matches), END]
        self._at = 0  # the position of the next token

    def whole(self) -> Formula:
        depths = list(accumulate((token == "(") - (token == ")") for token in self._tokens))
        if max(depths) > MOST_BRACKETS:
            raise self._error(f"it has more than {MOST_BRACKETS} levels of brackets", "split it, or drop some")
        for before, after, depth in zip(self._matches, self._matches[1:], depths, strict=False):
            if not depth and "\n" in self._text[before.end() : after.start()]:
                raise self._error("a line ends outside all brackets", "make each requirement an item of the list")
        formula = self._either()
        self._expect(END)
        return formula

    def _either(self) -> Formula:
        return self._joined("or", self._both)

    def _both(self) -> Formula:
        return self._joined("and", self._negation)

    def _joined(self, word: str, read: Callable[[], Formula]) -> Formula:
        operands = [read()]
        while self._take(word):
            operands.append(read())
        return operands[0] if len(operands) == 1 else Logic(word, tuple(operands))

    def _negation(self) -> Formula:
        nots = len(list(iter(lambda: self._take("not"), None)))
        formula = self._comparison()
        for _ in range(min(nots, 2 - nots % 2)):  # a longer run of `not` says what one or two do
            formula = Logic("not", (formula,))
        return formula

    def _comparison(self) -> Formula:
        first = self._at
        operands, signs = [self._sum()], []
        while sign := self._take(*COMPARISONS):
            signs.append(sign)
            operands.append(self._sum())
        return Sum(0, ((1, Comparison(self._numbers(operands, first), tuple(signs))),)) if signs else operands[0]

    def _sum(self) -> Formula:
        first = self._at
        operands = [self._product()]
        while self._tokens[self._at] in ("+", "-"):  # the factor that follows takes the sign
            operands.append(self._product())
        if len(operands) == 1:
            return operands[0]
        sums = self._numbers(operands, first)
        return Sum(sum(each.constant for each in sums), tuple(term for each in sums for term in each.terms))

    def _product(self) -> Formula:
        first = self._at + (self._tokens[self._at] in ("+", "-"))  # an error quotes it without its sign
        operands = [self._factor()]
        while self._take("*"):
            operands.append(self._factor())
        if len(operands) == 1:
            return operands[0]
        *numbers, product = sorted(self._numbers(operands, first), key=lambda each: bool(each.terms))
        if numbers[-1].terms:
            raise self._error(f"{self._since(first)} multiplies two names", "one side of * must be a number")
        return _times(math.prod(number.constant for number in numbers), product)

    def _factor(self) -> Formula:
        first = self._at
        signs = list(iter(lambda: self._take("+", "-"), None))
        if self._take("("):
            formula = self._either()
            self._expect(")")
        else:
            formula = self._number_or_name(self._tokens[self._at])
            self._at += 1
        return _times((-1) ** signs.count("-"), *self._numbers([formula], first)) if signs else formula

    def _number_or_name(self, token: str) -> Sum:
        if re.match("[0-9]", token):
            with suppress(ValueError):
                if (number := int(token, 0)) <= MOST_NUMBER:
                    return Sum(number)
            mend = f"write a product as 2*a, and scale fractions up; {IN_QUOTES}"
            raise self._error(f"{quote(token)} is not a whole number up to a million", mend)
        if len(token) > 1 and token[0] in "'\"":
            token = re.sub(r"""\\([\\'"])""", r"\1", token[1:-1])
        elif not token.isidentifier() or keyword.iskeyword(token):
            raise self._unexpected("a name or a number")
        try:
            return Sum(0, ((1, Count(self._layout.switches_named(token)[1])),))
        except PuzzleError as error:
            is_call = self._tokens[self._at + 1] == "("
            cause, _, mend = error.cause.partition("; ")
            raise self._error(cause, ALLOWED if is_call else mend) from None

    def _numbers(self, operands: list[Formula], first: int) -> tuple[Sum, ...]:
        if len(sums := tuple(each for each in operands if isinstance(each, Sum))) < len(operands):
            cause = f"{self._since(first)} takes the result of and, or or not for a number"
            raise self._error(cause, "only a comparison counts as 1 or 0, as in (a + b > 0)")
        return sums

    def _take(self, *choices: str) -> str | None:
        """The next token, if it is one of these."""
        if (token := self._tokens[self._at]) not in choices:
            return None
        self._at += 1
        return token

    def _expect(self, token: str) -> None:
        if self._take(token) is None:
            raise self._unexpected("a closing bracket")

    def _unexpected(self, wanted: str) -> PuzzleError:
        if (token := self._tokens[self._at]) == END:
            return self._error("it ends too soon", f"add {wanted}")
        after = f" after {self._since(max(self._at - 2, 0))}" if self._at else ""
        mend = MENDS.get(token) or CURLY.get(token[0]) or (f"{ALLOWED}; {IN_QUOTES}" if token.isalnum() else ALLOWED)
        return self._error(f"{_quote(token)} cannot stand here{after}", mend)

    def _since(self, first: int) -> str:
        """The text from that token up to the next one, in quotes."""
        return _quote(self._text[self._matches[first].start() : self._matches[self._at - 1].end()])

    def _error(self, cause: str, mend: str) -> PuzzleError:
        return PuzzleError(f"in the requirement {_quote(self._text.strip())}, {cause}; {mend}", self._text)


def _times(number: int, total: Sum) -> Sum:
    return Sum(number * total.constant, tuple((number * factor, term) for factor, term in total.terms))


def _quote(text: str) -> str:
    """In double quotes, if it has single ones of its own."""
    return f'"{quote(text)[1:-1]}"' if "'" in text else quote(text)
