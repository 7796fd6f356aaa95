"""Tell what kind of text this is from its first characters, so that only the reader for that kind is imported."""

import re

NOT_JSON = re.compile(r"^[ \t]*(?://.*|(?:```|~~~)[\w+`~-]*\s*?)$", re.MULTILINE)  # a line of comment, or a code fence


def is_game_id(source: str) -> bool:
    """Whether the text starts like a game ID of Flip, or like a random seed, which its reader refuses with advice."""
    return re.match(r"\s*[0-9]+x[0-9]+[cr]?[:#]", source) is not None


def is_saved_game(text: str) -> bool:
    return text.lstrip().startswith("SAVEFILE:")


def holds_objects(text: str) -> bool:
    """Whether the text opens like a JSON object, or a list of them."""
    gap = rf"(?:{NOT_JSON.pattern}|\s)*+"
    return bool(re.match(rf'{gap}(\[{gap})?{{{gap}"', text.removeprefix("\ufeff"), re.MULTILINE))
