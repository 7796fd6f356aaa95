"""The YAML parser, which reads the same text alike whether or not PyYAML has its compiled part, libyaml."""

import re
from typing import Any

import yaml

INDENT_OR_TAB = re.compile(r"(?m)(^[ \t]+)|\t")


class PythonLoader(yaml.SafeLoader):
    """PyYAML's own parser, which a browser has to use, made to take two things that libyaml does.

    It refuses a tab between words, and a `?` within a word in brackets, as in `[1?1]`. It peeks at the text only to
    find where values end, and then copies them. So it is shown a space for such a tab, and a letter for such a mark.
    """

    def __init__(self, text: str) -> None:
        self._shown = INDENT_OR_TAB.sub(lambda match: match[1] or " ", text) + "\0"
        self._is_in_word = False
        super().__init__(text)

    def peek(self, index: int = 0) -> str:
        char = self._shown[self.index + index]
        if char == "\t" and self.flow_level:  # within brackets, an indent means nothing
            return " "
        return "q" if char == "?" and self._is_in_word else char

    def scan_plain(self) -> Any:
        self._is_in_word = True
        token = super().scan_plain()
        self._is_in_word = False
        return token


Loader = getattr(yaml, "CSafeLoader", PythonLoader)  # libyaml is many times quicker
