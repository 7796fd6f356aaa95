"""The two promises. `released/` holds files that a release wrote or read, and a record of what it offered and printed.

A record is never edited. A later release adds its own, and what a record left out goes in a supplement.
"""

import inspect
import json
import shlex
import shutil
from functools import reduce

import networkx as nx
from support.released import RECORDS, STORED, recorded
from typer import rich_utils

import flipkit


def listed(section):
    names = {name for record in RECORDS for name in record.get(section, [])}
    assert names
    return names


def test_names():
    assert listed("names") <= set(flipkit.__all__)
    assert listed("bundled") <= set(flipkit.bundled())


def test_keywords():
    defaults = dict.fromkeys(listed("keywords") - {"size", "graph"})
    assert len(flipkit.load("pilots", size=2, **defaults).lights) == 4
    assert len(flipkit.load("pilots", graph=nx.path_graph(3), **defaults).lights) == 3


@recorded("calls")
def test_signatures(name, old):
    """A parameter is recorded as `name=default`, after a star if it is keyword-only."""
    now = [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + f"={each.default!r}" * (each.default is not each.empty)
        for each in inspect.signature(reduce(getattr, name.split("."), flipkit)).parameters.values()
        if each.kind != each.VAR_KEYWORD
    ]
    positional = [each for each in old if not each.startswith("*")]
    assert now[: len(positional)] == positional and set(old) <= set(now)
    assert all("=" in each for each in set(now) - set(old))


@recorded("attributes")
def test_attributes(name, old):
    puzzle = flipkit.load("pilots")
    result = flipkit.solve(puzzle, 1)
    values = [puzzle, result, result.board, flipkit.analyze(puzzle), flipkit.verify(puzzle, 1, [])]
    values += [*flipkit.crosscheck(puzzle, [1]), flipkit.PuzzleError("cause"), flipkit.Backward("a")]
    (value,) = (value for value in values if type(value).__name__ == name)
    assert [attribute for attribute in old if not hasattr(value, attribute)] == []


@recorded("flags")
def test_flags(run, monkeypatch, name, old):
    monkeypatch.setattr(rich_utils, "MAX_WIDTH", 200)
    shown = run(name, "--help").stdout
    assert set(old) <= set(shown.replace(",", " ").split())


@recorded("commands")
def test_stored_files_seeds_and_exit_codes(run, folder, name, old):
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    done = run(*shlex.split(name))
    assert [done.exit_code, done.stdout] == old


@recorded("json keys")
def test_json_keys(run, folder, name, old):
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    assert set(old) <= json.loads(run(*shlex.split(name), "--format", "json").stdout).keys()
