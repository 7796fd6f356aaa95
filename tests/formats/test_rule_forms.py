"""Rules as people have them: pictures, matrices, graph files from other tools, and YAML from a web page."""

import os
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.cli import app

YED = (
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">'
    '<graph edgedefault="directed"><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>'
)
GML = "graph [ directed {} node [ id 0 cost 3.0 ] node [ id 1 ] edge [ source 0 target 1 step 2.0 ] {} ]"


@pytest.fixture
def load_graph(load):
    def load_graph(name, content, beside=""):
        Path(name).write_text(content, "utf-8")
        return load(f"states: 5\ntoggles: adjacent\ngraph: {{file: {name}, {beside}}}")

    return load_graph


def steps(puzzle):
    return {(switch, light): step for switch, light, step in puzzle.graph.edges(data="step")}


@pytest.mark.parametrize(
    "picture",
    ["x.2/..+", "1 0 2 / 0 0 1", "X-2|--*|", "|\n    #.2\n    ..#", '"#,0,2/0,0,#" # the top', "\uff11.2/..1"],
)
def test_a_picture(load, picture):
    puzzle = load(f'states: 3\nswitches:\n  a: {picture}\n  b: ["2,1"]\n')
    assert steps(puzzle) == {("a", (1, 1)): 1, ("a", (1, 3)): 2, ("a", (2, 3)): 1, ("b", (2, 1)): 1}
    assert str(flipkit.solve(puzzle, "000/200").board) == "000\n200"


@pytest.mark.parametrize(
    ("switches", "cause"),
    [
        ("a: xx/..\n  b: xxx/...", "line 3: the picture of 'b' is 2x3, but that of 'a' is 2x2"),
        ("a: xx/.", "uneven rows"),
        ("a: x", "must be a list"),
        ("a: door", "must be a list"),
        ("a: |\n    | x | . |\n    | . | x |", "must be a list"),
        ("a: 10 11/12 13", "more than one character"),
        ("a: -1 0/0 -1", "more than one character"),
        ("a: x . #/. . .", "for a comment"),
        ("a: #./..", "for a comment"),
        ("a:\n    x .\n    . x", "folded"),
        ("a: x.\nlights: [p, q]", "remove 'lights'"),
        ("a: x.\n  b: [p]", "unknown light 'p'"),
    ],
)
def test_a_bad_picture(load, switches, cause):
    with pytest.raises(PuzzleError, match=cause):
        load(f"switches:\n  {switches}\n")


@pytest.mark.parametrize("form", [list, np.array, lambda rows: np.array(rows, float)])
def test_a_matrix(form):
    puzzle = Puzzle.from_matrix(form([[0, 0, 0, 0], [1, 0, -2, 0], [1, 1, 0, 0]]), states=3)
    assert (puzzle.lights, puzzle.switches) == ((0, 1, 2), (0, 1, 2, 3))
    assert steps(puzzle) == {(0, 1): 1, (0, 2): 1, (1, 2): 1, (2, 1): -2}


def test_a_matrix_of_truths():
    assert steps(Puzzle.from_matrix(np.eye(2, dtype=bool))) == {(0, 0): 1, (1, 1): 1}


@pytest.mark.parametrize("matrix", [[], [[]], [1, 0], [[1], [1, 0]], [[0.5]], [[np.nan]], [[None]], [["1"]], "10/01"])
def test_a_bad_matrix(matrix):
    with pytest.raises(PuzzleError):
        Puzzle.from_matrix(matrix)


@pytest.mark.parametrize(
    ("content", "step"),
    [
        ('"V1","V2"\na,b\n', 1),
        ("Node1;Node2\na;b\n", 1),
        ("src dst\na\u00a0b\n", 1),
        ('"","V1","V2"\n"1","a","b"\n', 1),
        (",source,target,step\n0,a,b,2.0\n", 2),
        ("v1,v2\na,b\n", 1),
        ("sep=;\nstep;to;from\n2;b;a\n", 2),
        ("```csv\na,b\n```\n", 1),
        ("a b {'step': 2.0}\n", 2),
        ("from,to,weight\na,b,0.5\n", 1),
        ("Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,1\n", 1),
        ("label\tstep\ttarget\tsource\tnote\n\t3\tb\ta\t\n", 3),
        ('"","from","to","weight"\n"1","a","b",7\n', 1),
    ],
)
def test_an_edge_list(load_graph, content, step):
    assert steps(load_graph("g.csv", content, "directed: true")) == {("a", "b"): step}


def test_names_that_come_again_are_no_header(load_graph):
    assert load_graph("g.csv", "V1,V2\nV2,V3\n").lights == ("V1", "V2", "V3")
    assert load_graph("g.csv", "v1,v2\nv3,v4\n").lights == ("v1", "v2", "v3", "v4")
    assert steps(load_graph("g.csv", "src,dst\n", "nodes: [dst, src], directed: true")) == {("src", "dst"): 1}


def test_nodes_set_the_order(load_graph, caplog):
    assert load_graph("g.csv", "3,1\n1,2\n", "nodes: [1, 2, 3, 4]").lights == ("1", "2", "3", "4")
    assert load_graph("g.txt", "1,2 1,1\n", "nodes: [1 1, 1 2]").lights == ("1,1", "1,2")
    assert load_graph("g.csv", "9,10\n").lights == ("9", "10")
    puzzle = load_graph("g.gml", GML.format(1, ""), "nodes: [1, 0]")
    assert (puzzle.lights, steps(puzzle), puzzle.costs[0]) == ((1, 0), {(0, 1): 2}, 3)
    assert not caplog.records
    assert load_graph("g.csv", "3,1\n1,2\n").lights == ("3", "1", "2")
    assert "3, 1, 2" in caplog.text and "nodes: [1, 2, 3]" in caplog.text


def test_one_number_written_two_ways(load_graph, caplog):
    assert len(load_graph("g.csv", "1.0,2\n2E+00,3\n").lights) == 4
    assert "'2E+00' and '2' are two nodes" in caplog.text


@pytest.mark.parametrize("other", ["CAFÉ 1", "cafe\u0301 1", "café1", "café\u00a01", "café \uff11"])
def test_names_that_look_alike(load_graph, caplog, other):
    assert len(load_graph("g.csv", "café 1,hall\nhall,café 2\n").lights) == 3 and not caplog.records
    assert len(load_graph("g.csv", f"café 1,hall\nhall,{other}\n").lights) == 3
    assert "'café 1' and " in caplog.text


def test_a_node_may_be_called_source(load_graph, caplog):
    assert load_graph("g.csv", "source,step\nstep,hall\n").lights == ("source", "step", "hall")
    assert not caplog.records
    assert len(load_graph("g.csv", "source,room\nhall,study\n").lights) == 4
    assert "if it is a header" in caplog.text


def test_gephis_arrows_are_pointed_out(load_graph, caplog):
    assert len(steps(load_graph("g.csv", "Source,Target,Type\na,b,Undirected\n"))) == 2 and not caplog.records
    assert len(steps(load_graph("g.csv", "Source,Target,Type\na,b,Directed\n"))) == 2
    assert "directed: true" in caplog.text


@pytest.mark.parametrize(
    ("labels", "lights"), [(("a", "b"), ("a", "b")), (("a", None), ("a", 2)), (("", ""), (1, 2)), (("a", "a"), (1, 2))]
)
def test_gml_needs_no_labels(load_graph, labels, lights):
    first, second = ("" if label is None else f'label "{label}"' for label in labels)
    assert load_graph("g.gml", f"graph [ node [ id 1 {first} ] node [ id 2 {second} ] ]").lights == lights


def test_gml_from_yed(load_graph, caplog):
    assert len(steps(load_graph("g.gml", 'Creator "yFiles"\n' + GML.format(1, "")))) == 1
    assert "directed: false" in caplog.text


@pytest.mark.parametrize(
    ("row", "cause"), [("-1 1 1", "'-1' in the stencil"), ("10 1 1", "'10' in stencil is not one")]
)
def test_a_step_of_two_characters_in_a_stencil(load, row, cause):
    with pytest.raises(PuzzleError, match=cause):
        load(f"grid: 3\nstates: 3\nstencil: |\n  0 1 0\n  {row}\n  0 1 0\n")


def test_rows_keep_to_the_first_delimiter(load_graph):
    assert load_graph("g.csv", "a,b\nb,c;d\n").lights == ("a", "b", "c;d")


def test_a_code_fence(load):
    assert len(load("```yaml\ngrid: 2\n```\n").lights) == 4


def test_answers_in_a_json_list(run):
    files = {"a.json": '```json\n[\n  {"board": "1", "presses": ["1,1"]}\n]\n```\n'}
    assert run("verify", "lights-out", "--size", "1", "--board", "1", "--presses", "a.json", files=files).exit_code == 0


def test_a_drawing_from_yed(load_graph, caplog):
    assert set(steps(load_graph("g.graphml", YED, "directed: false"))) == {("a", "b"), ("b", "a")}
    assert set(steps(load_graph("g.graphml", YED, "directed: true"))) == {("a", "b")}
    assert not caplog.records
    assert set(steps(load_graph("g.graphml", YED))) == {("a", "b")}
    assert "directed: false" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "beside", "cause"),
    [
        ("g.csv", "a,b\n", "nodes: [a]", "p.yaml, line 3: the file's node 'b' is not in 'nodes'"),
        ("g.csv", "from,to,step\na,b,2.5\n", "", "g.csv, line 2: a step must be a whole number"),
        ("g.csv", "from,to,step\n,1,2\n", "", "line 2: .* fill the columns"),
        ("g.csv", "a,b\n#N/A,c\n", "", "line 2: .* a spreadsheet's error"),
        ("g.csv", "a,b,2\n", "", "source,target,step"),
        ("g.csv", "source,step\nhall,1\n", "", "line 1: .* lacks a column of nodes"),
        ("g.csv", "Target,Weight,Type\nhall,1,Directed\n", "", "lacks a column of nodes"),
        ("g.csv", "from,to,weight\nb,2\n", "", "line 2: .* fill the columns"),
        ("g.csv", "from,to,weight\n,b,2\n", "", "line 2: .* fill the columns"),
        ("g.csv", "from,to,To\na,b,c\n", "", "names a column twice"),
        ("g.graphml", YED.replace('target="b"', 'target="zz"'), "", "'zz', which is no node"),
        ("g.gml", GML.format(0, ""), "directed: true", "run both ways"),
        ("g.gml", GML.format(1, "edge [ source 1 target 0 ]"), "directed: false", "different steps"),
        ("g.graphml", flipkit.export(Puzzle.from_grid(2), to="graphml"), "directed: false", "exported puzzle"),
    ],
    ids=range(14),
)
def test_a_bad_graph_file(load_graph, name, content, beside, cause):
    with pytest.raises(PuzzleError, match=cause):
        load_graph(name, content, beside)


def test_no_break_spaces_in_yaml(load):
    text = "name: Big door\nswitches:\n  a: [1 1, 1 2]  # both\n  b:\n    - 1 2\nstart: 1 0\n"
    puzzle = load(text.replace(" ", "\u00a0"))
    assert (puzzle.name, list(puzzle.start)) == ("Big\u00a0door", [1, 0])
    assert steps(puzzle) == steps(load(text))


@pytest.mark.parametrize("goal", ["\n  - ? 0\n  - 0 0", "\n  - ? ?\n  - 0 0", "\n  [? 0, 0 0]", "\n  ? 0\n  ? 1"])
def test_a_row_that_starts_with_a_question_mark(load, goal):
    with pytest.raises(PuzzleError, match=r"line 3: YAML took the '\?'"):
        load(f"grid: 2\ngoal:{goal}\n")


def test_a_key_may_still_be_marked(load):
    assert steps(load("switches:\n  ? a\n  : [x]\n")) == {("a", "x"): 1}


def test_windows_arguments_are_no_file_patterns(folder, monkeypatch, capsys):
    Path("ab").touch()
    monkeypatch.setattr(sys, "argv", ["flipkit", "solve", "lights-out", "--size", "1x2", "--board", "**"])
    monkeypatch.setattr("typer.core.os", type("Windows", (), vars(os) | {"name": "nt"}))
    monkeypatch.setattr(app, "reopen_output", lambda: None)
    assert (app.run(), capsys.readouterr().out) == (0, "1\n1 1\n")


HUGE = 10**5000
SETTINGS = "toggles stencil wrap states symbols start goal costs locked reversible ends lit_only closest tie_break size"


@pytest.mark.parametrize("value", [HUGE, [HUGE, 1], [[HUGE]], {HUGE: 1}, {(1, 1): HUGE}, [(HUGE, 1)]], ids=range(6))
def test_an_integer_too_long_to_write(value):
    grid = Puzzle.from_grid("1x2")
    calls = [
        *(lambda key=key: grid.replace(**{key: value}) for key in SETTINGS.split()),
        *(lambda key=key: grid.replace(toggles="lines", **{key: value}) for key in ("wrap", "stencil")),
        *(lambda key=key: flipkit.solve(grid, 0, **{key: value}) for key in ("backend", "threads")),
        *(lambda key=key: list(flipkit.generate(grid, **{key: value})) for key in ("par", "count", "seed")),
        *(lambda make=make: make(value) for make in (Puzzle.from_hex, Puzzle.from_shape, Puzzle.from_matrix)),
        lambda: Puzzle.from_switches({"a": value}),
        lambda: Puzzle.from_graph(nx.path_graph([1, HUGE])),
        lambda: flipkit.load(value),
        lambda: flipkit.solve(grid, value),
        lambda: flipkit.verify(grid, 0, value),
        lambda: flipkit.export(grid, 0, to="cnf", max_cost=value),
    ]
    for call in calls:
        with pytest.raises(PuzzleError):
            call()
