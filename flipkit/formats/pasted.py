"""What text picks up when it is copied from a web page or a chat. Lines and columns stay where they are."""

import re

FENCE = re.compile(r"^(```|~~~)\w*[ \t]*$", re.MULTILINE)
# An unusual space that is not inside a word or between two: at either end of one, or between two digits.
NO_BREAK = re.compile(r"(?<!\w){0}|{0}(?!\w)|(?<=\d){0}(?=\d)".format("[\u00a0\u2007\u202f\u3000]"))


def unfenced(text: str) -> str:
    """The text with its Markdown code fences blanked, if it opens with one."""
    return FENCE.sub("", text) if text.lstrip().startswith(("```", "~~~")) else text


def with_plain_spaces(text: str) -> str:
    """Make no-break spaces ordinary, since YAML takes them for letters. Those between words may be meant, and stay."""
    return text if text.isascii() else NO_BREAK.sub(" ", text)
