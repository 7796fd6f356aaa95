"""Titles, counts and sizes above boards, and their faults."""

import re

from flipkit.model.errors import plural, quote
from flipkit.model.symbols import Symbols
from flipkit.model.text.cells import lookalike_advice
from flipkit.model.text.lines import Fault, Line, Row


def header_of(row: Row) -> list[int]:
    """The row as a header: [count] or [rows, columns], or [] if it cannot be one."""
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?:[\s,;xX]+([1-9][0-9]{0,8}))?", row.text)
    return [int(number) for number in match.groups() if number] if match else []


def broken_promise(number: int, promised: int, count: int) -> Fault:
    return Fault(number, f"the first line promises {plural(promised, 'board')}, but the text holds {count:,}")


def no_row(title: Line, symbols: Symbols, but: str) -> Fault:
    """The fault for a line that was taken for a title where none can stand. `but` says why none can."""
    number, text = title[0], str(title[1])
    return Fault(number, f"{quote(text)} is not a row of the symbols {symbols}{lookalike_advice(text, symbols) or but}")


def check_last_title(title: Line | None, symbols: Symbols) -> None:
    """Refuse a title with no board after it, unless it is the word `end`."""
    if title and str(title[1]).lower() != "end":
        raise no_row(title, symbols, ", and no board follows")


def second_title(line: Line, first: Line | None, symbols: Symbols) -> Fault:
    """The fault for two titles in a row. It blames the first if that looks like a mistyped row."""
    blamed = first if first and lookalike_advice(str(first[1]), symbols) else line
    return no_row(blamed, symbols, ", and a board has one title at most; start a comment with //")
