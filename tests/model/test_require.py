"""How a requirement is read, and what is refused."""

import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.requirements import holds, random_text
from support.routes import solve_by

import flipkit
from flipkit import Puzzle, PuzzleError

NAMES = ["a", "b", "1,2"]
DIALS = Puzzle.from_switches({name: ["x"] for name in NAMES}, states=3, reversible=True)


@given(st.integers(0, 2**32))
def test_a_requirement_means_what_it_would_in_python(seed):
    text = random_text(random.Random(seed), NAMES, depth=3)
    vectors = list(product(range(-2, 3), repeat=3))
    met = DIALS.replace(require=[text]).problem.allows(np.array(vectors))
    assert met.tolist() == [holds(text, dict(zip(NAMES, vector, strict=True))) for vector in vectors]


@given(st.lists(st.sampled_from([*"ab12()+-*<>=,.'\" \n", "not ", " or ", "<=", "'1,2'", "if", "\\", "#"]), max_size=9))
def test_any_text_is_refused_or_is_python(pieces):
    text = "".join(pieces)
    try:
        DIALS.replace(require=[text])
    except PuzzleError:
        return
    assert compile(text.strip(), "text", "eval")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c <= 1", "unknown switch 'c'; choose from"),
        ("a + 2*a*b == 0", "'2*a*b' multiplies two names"),
        ("(a > 0) * b", "multiplies two names"),
        ("a ** 2 > 0", "'**' cannot stand here after 'a'"),
        ("a = b", "write ==, !=, <= or >="),
        ("a && b", "write and"),
        ("a <=", "it ends too soon; add a name or a number"),
        ("(a", "add a closing bracket"),
        ("a < 1.5", "'1.5' is not a whole number up to a million"),
        ("a < 1000001", "up to a million"),
        ("1,2 <= 1", "goes in quotes"),
        ("a' > 0", "close each quote"),
        ("(a or b) + 1 > 0", "takes the result of and, or or not for a number"),
        ("-(not a)", "for a number"),
        ("a == not b", "put it in brackets"),
        ("abs(a) < 2", "may hold names, whole numbers"),
        ("__import__('os')", "unknown switch"),
        ("a\n-b", "a line ends outside all brackets"),
        ("(" * 21 + "a" + ")" * 21, "more than 20 levels"),
        ("a+" * 50_000 + "a", "the limit is 100,000 characters"),
        (True, "must be a text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_quoted_with_the_way_to_mend_it(text, message):
    with pytest.raises(PuzzleError) as refusal:
        DIALS.replace(require=[text])
    assert message in str(refusal.value)


@pytest.mark.parametrize("text", ["a+" * 49_990 + "b > 0", "not " * 20_000 + "a", "-" * 9_000 + "a"], ids=len)
def test_the_longest_texts_are_read(text):
    assert flipkit.solve(DIALS.replace(require=[text]), [2]).presses == ("a",)


def test_what_the_list_may_not_be():
    for require, message in ("a <= b", "must be a list"), (["a"] * 10_001, "the limit is 10,000"):
        with pytest.raises(PuzzleError, match=message):
            DIALS.replace(require=require)
    with pytest.raises(PuzzleError, match="under 'when'"):
        flipkit.load("lights-out-lit", require=["'1,1' == 0"])
    with pytest.raises(PuzzleError, match="write '0' in quotes"):
        Puzzle.from_matrix([[1, 1]], require=["0 <= 1"])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("require:\n  - 0 < '1,1'\n  - '1,1' + '1,2' <= 1\n", "line 4: .* put double quotes round the requirement"),
        ("require: ['1,1' <= 1]\n", "line 2: .* put double quotes round the requirement"),
        ("require: [0 < '1,1']\n", "line 2: .* give each requirement a line of its own"),
        ("require:\n  - '1,1'\n", "line 3: .* goes in quotes"),
        ("require:\n  - 1 > '1,1'\n  - 1 > '3,1'\n", "line 4: .* unknown switch '3,1'"),
    ],
)
def test_a_fault_in_a_file_has_its_line(tmp_path, lines, message):
    (path := tmp_path / "p.yaml").write_text("grid: 2\n" + lines)
    with pytest.raises(PuzzleError, match=message):
        flipkit.load(path)


def test_requirements_that_differ_only_in_their_brackets_share_no_checkpoint(tmp_path):
    one, other = (DIALS.replace(require=[text]) for text in ("a and (b or a) and b", "a and (b or a or b)"))
    assert solve_by("auto", one, [0], checkpoint=tmp_path / "saved").cost == 2
    with pytest.raises(PuzzleError, match="another"):
        solve_by("auto", other, [0], checkpoint=tmp_path / "saved")
