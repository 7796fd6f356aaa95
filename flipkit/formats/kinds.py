"""Tell what kind of text this is from its first characters, so that only the reader for that kind is imported."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from flipkit.model.text.lines import Numbered


def is_game_id(source: str) -> bool:
    """Whether the text starts like a game ID of Flip, or like a random seed, which its reader refuses with advice."""
    return re.match(r"\s*[0-9]+x[0-9]+[cr]?[:#]", source) is not None


def is_saved_game(text: str) -> bool:
    return text.lstrip().startswith("SAVEFILE:")


def are_levels(text: Iterable[Numbered]) -> bool:
    """Whether the text opens like a JSON object, or a list of them."""
    first_lines = islice(without_blanks_or_comments(text), 3)  # `[`, `{` and the first key may each have a line
    opening = "".join(line.lstrip()[:1000] for _, line in first_lines)
    return "".join(opening.split()).startswith(('{"', '[{"'))


def without_blanks_or_comments(text: Iterable[Numbered]) -> Iterator[Numbered]:
    return ((number, line) for number, line in text if (bare := line.strip()) and not bare.startswith("//"))
