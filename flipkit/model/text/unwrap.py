"""Remove what a forum, a chat or another keyboard adds to board text. A character that is a symbol is kept."""

import re
from collections.abc import Iterable, Iterator

from flipkit.model.symbols import Symbols
from flipkit.model.text.lines import Numbered

FENCE = re.compile(r"(`{3,}|~{3,})\s*([A-Za-z][\w+-]*)?")  # of a Markdown code block, with its language
TABLE_RULE = re.compile(r"\|(?:\s*+:?-{3,}+:?\s*+\|)++")  # the |---|---| under a Markdown table's first row
GLANCE = 1000  # characters that are enough to tell a table, since every reading asks again
# For `str.translate`: full-width characters become their ASCII forms, and the zero-width space is dropped.
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x200B: None}


def unwrapped(text: Iterable[str], symbols: Symbols) -> Iterator[Numbered]:
    """The lines with their numbers. The rule under a table's first row is dropped, and a code fence is blanked."""
    first = last = -1  # the first and last line numbers of the latest table
    for number, line in enumerate(text, 1):
        if "|" in line and _is_barred(bare := line.strip(), symbols):
            if number == first + 1 and TABLE_RULE.fullmatch(bare):
                last = number
                continue
            start = bare[: bare.find("|", GLANCE) + 1] or bare
            if _table_cells(start, symbols) or symbols.is_title(start):
                if number != last + 1:  # a new table starts here
                    first = number
                last = number
        elif ("`" in line or "~" in line) and _is_fence(line.strip(), symbols):
            line = ""
        yield number, line


def plain(line: str, symbols: Symbols) -> str:
    """A line of rows in ordinary characters, with commas for a table's bars and `/` for other bars."""
    if not line.isascii():
        line = line.translate({code: narrow for code, narrow in NARROW.items() if not symbols.uses(chr(code))})
    if "|" not in line or symbols.uses("|"):
        return line
    cells = _table_cells(line.strip(), symbols)
    return ",".join(cells) if cells else line.replace("|", "/")


def _is_barred(line: str, symbols: Symbols) -> bool:
    return line[0] == line[-1] == "|" and not symbols.uses("|")


def _table_cells(line: str, symbols: Symbols) -> list[str]:
    """The cells, if the line is a row of a table: that has one cell between bars."""
    fields = line[1:-1].split("|") if _is_barred(line, symbols) else []
    return fields if all(len(symbols.cells(field)) <= 1 for field in set(fields)) else []


def _is_fence(line: str, symbols: Symbols) -> bool:
    """Whether the line is a code fence, and cannot be a row."""
    fence = FENCE.fullmatch(line)
    return fence is not None and not symbols.uses(line[0]) and not symbols.is_row(fence[2] or "")
