"""What text picks up when it is copied from a web page or a chat. Lines and columns stay where they are."""

import re

FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
NO_BREAK = re.compile(r"(?<!\w){0}|{0}(?!\w)|(?<=\d){0}(?=\d)".format("[\u00a0\u2007\u202f\u3000]"))


def unfenced(text: str) -> str:
    return FENCE.sub("", text) if text.lstrip().startswith("```") else text


def with_plain_spaces(text: str) -> str:
    """YAML takes no-break spaces for letters. Those between words may be meant, and stay."""
    return text if text.isascii() else NO_BREAK.sub(" ", text)
