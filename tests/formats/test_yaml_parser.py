"""Without libyaml, as in a browser, a puzzle file means the same."""

import random

import pytest
import yaml

from flipkit import PuzzleError
from flipkit.formats import yaml_parser
from flipkit.formats.puzzle_file import BUNDLE
from flipkit.formats.yaml_values import parse

pytestmark = pytest.mark.skipif(not hasattr(yaml, "CSafeLoader"), reason="needs libyaml to compare with")

TYPED = [
    "grid:\t3\t# small\t\nstates\t: 3\t\n",
    "grid: 1x3\navoid: [1?1, 0 ? 0,\t1??]\ngoal: 1\t?\t1\n",
    'grid: 2\nname: "a\tb"\nstart: |\t\n  1\t\n  \t1\n',
    '{\n\t"grid": 3,\n\t"locked": [\n\t\t"1,1"\n\t]\n}',
    "switches:\n  a: [x?, y]\n  b: {x?: 2}\n",
]


def read(text, loader):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(yaml_parser, "Loader", loader)
        try:
            return parse(text, "p.yaml")
        except PuzzleError:
            return None


@pytest.mark.parametrize("text", TYPED)
def test_tabs_and_question_marks(text):
    assert read(text, yaml_parser.PythonLoader) == read(text, yaml.CSafeLoader) is not None


def test_a_tab_is_no_indent():
    assert read("switches:\n  a:\n  \t- x\n", yaml_parser.PythonLoader) is None


def test_whatever_both_read_they_read_alike():
    rng, compared = random.Random(1), 0
    for text in [*TYPED, *(path.read_text("utf-8") for path in sorted(BUNDLE.glob("*.yaml")))] * 40:
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["\t", "?", " ?", "\t\t"]) + text[at:]
        values = read(text, yaml_parser.PythonLoader), read(text, yaml.CSafeLoader)
        if None not in values:
            compared += 1
            assert values[0] == values[1], text
    assert compared > 500
