"""Many pieces in one text, as a player types or pastes them."""

import re

from flipkit.model.errors import PuzzleError

BLANK_LINE = re.compile(r"\n\s*\n")
WORD = re.compile(r"""[^\s,;\[\]"']+""")  # so a list from a puzzle file or from JSON reads as its items


def pictures_in(text: str) -> list[str]:
    """Blank lines divide the text into blocks. Several lines with no / and no comma draw one piece, a row on each line.

    In any other block, each word is a piece.
    """
    pictures: list[str] = []
    for block in BLANK_LINE.split(text):
        rows = block.strip("\r\n").splitlines()
        is_drawing = len(rows) > 1 and not {"/", ","} & set(block)
        pictures += ["\n".join(rows)] if is_drawing else WORD.findall(block)
    if not pictures:
        raise PuzzleError("there are no pieces in the text; write them as in xx/x. xxx")
    return pictures
