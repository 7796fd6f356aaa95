"""Whatever the text, a reader gives its value or a PuzzleError."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.formats.pack import Pack, boards_in_text
from flipkit.formats.puzzle_file import BUNDLE, KEYS, declaration
from flipkit.formats.sizing import Sizing
from flipkit.model.errors import Place

FRAGMENTS = [
    *"01239-+.#?/,;:[]{}|>&*!'\"\t _x\n\n\n",
    "\r",
    "\0",
    "²",
    "\u2028",
    "  ",
    "- ",
    ": ",
    "1,1",
    "on",
    "end",
    "Level",
    "//",
    "```",
    "1.0",
    "1e999",
    "TRUE",
]
WORDS = ["uniform", "self", "row", "true", "edges", "nodes", "generator", "args", "seed", "file", "cycle_graph", "a"]
WORDS += ["each", "piece", "switches", "at-most", "exactly", "xx/x."]
SEEDS = [path.read_text() for path in sorted(BUNDLE.glob("*.yaml"))] + [
    "shape: |\n  .o.\n  ooo\nstencil: |\n  .1.\n  121\n  ...\nstart:\n  - 1\n  - 0 1 0\n",
    "grid: 2x3\nwrap: true\ncosts: {1 2: 3}\nlocked: [2 2]\n",
    "graph:\n  nodes: [a, b]\n  edges: [[a, b]]\n  directed: true\ngoal: ['?', 1]\n",
    "graph: {generator: circulant_graph, args: [5, [1, 2]]}\nstart: &x 1\ngoal: *x\n",
]
PUZZLES = [
    *map(flipkit.load, ["pilots", "rotating-cubes"]),
    Puzzle.from_grid(2),
    Puzzle.from_grid("2x1", states=12),
    Puzzle.from_shape("o./../oo", symbols=["off", "on"]),
    Puzzle.from_hex(2),
    Puzzle.from_cube(1),
]

noise = st.lists(st.sampled_from(FRAGMENTS + WORDS) | st.characters(), max_size=30).map("".join)
values = st.recursive(
    st.sampled_from(FRAGMENTS[:12] + WORDS + ["1 1", '"1,1"', "''", "010/111/010"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from([*WORDS, "1 1"]), inner, max_size=3).map(
            lambda fields: "{" + ", ".join(map(": ".join, fields.items())) + "}"
        )
    ),
    max_leaves=8,
)


@st.composite
def mutated(draw, seeds):
    """One of the seeds, with a few short stretches replaced by fragments or removed."""
    text = draw(st.sampled_from(seeds))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        inserted = draw(st.sampled_from(["", *FRAGMENTS]))
        removed = draw(st.integers(0, 3))
        text = text[:start] + inserted + text[start + removed :]
    return text


@st.composite
def declarations(draw):
    layout = draw(st.sampled_from(["grid: 3\n", "hex: 2\n", "switches: {a: [a, 1]}\n", ""]))
    fields = draw(st.dictionaries(st.sampled_from(KEYS), values, min_size=1, max_size=2))
    return layout + "".join(f"{key}: {value}\n" for key, value in fields.items())


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "p.yaml"


@given(content=(mutated(SEEDS) | declarations() | noise).map(lambda text: text.encode(errors="replace")) | st.binary())
def test_the_puzzle_loader(path, content):
    path.write_bytes(content)
    try:
        assert len(flipkit.load(path).lights) > 0
    except PuzzleError as error:
        assert error.source and str(error).isprintable()


@given(st.sampled_from(PUZZLES), st.data())
def test_the_board_reader(puzzle, data):
    board = str(flipkit.solve(puzzle, 1).board)
    text = data.draw(mutated([board, f"2\n{board}\n\nTwo\n{board}", f"[[{board}]]".replace("\n", "],[")]) | noise)
    try:
        for read in flipkit.parse_boards(puzzle, text):
            assert len(read) == len(puzzle.lights) and max(read) < puzzle.states
    except PuzzleError as error:
        assert error.line and str(error).isprintable()


keys = st.sampled_from(["start", "board", "cells", "levels", "id", "presses"])
documents = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.floats() | st.sampled_from(["01/10", "1", "", "1 0"]) | noise,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=10,
)


@given(st.sampled_from(PUZZLES), st.none() | keys, st.data())
def test_the_level_reader(puzzle, key, data):
    level = {"start": str(flipkit.solve(puzzle, 1).board)} | data.draw(st.dictionaries(keys, documents, max_size=2))
    forms = [json.dumps([level], indent=1), json.dumps({"levels": [level]}), f"{json.dumps(level)}\n" * 2]
    try:
        for read in flipkit.parse_boards(puzzle, data.draw(mutated(forms)), board_key=key):
            assert len(read) == len(puzzle.lights) and max(read) < puzzle.states
    except PuzzleError as error:
        assert error.line and str(error).isprintable()


@given(mutated(["One\n11\n10\n\n110/100\n1.0 0.0\n", "2\n1 2\n10\n\n[[1],[0]]"]) | noise)
def test_the_reader_of_several_sizes(text):
    sizing = Sizing(declaration("lights-out"), {}, "each", "lights-out")
    try:
        pack = Pack(boards_in_text(text, Place("text", 1), sizing, None, None))
        assert [len(board) for board in pack] == [len(puzzle.lights) for puzzle in pack.puzzles()]
    except PuzzleError as error:
        assert error.line and str(error).isprintable()


@given(st.sampled_from(PUZZLES), mutated(["2\n1 1\n2 2", "0 1\n1 0", '{"presses": ["1,1", [1, 2]]}', "impossible"]))
def test_the_answer_reader(puzzle, text):
    with suppress(PuzzleError):
        assert flipkit.verify(puzzle, 1, text).status in ("cheapest", "costly", "wrong")
