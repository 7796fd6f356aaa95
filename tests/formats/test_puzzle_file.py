"""Puzzle files: what YAML may hold, the graph files and generators that it names, and each refusal's place."""

import gc
import inspect
from pathlib import Path

import networkx as nx
import pytest

import flipkit
from flipkit import Puzzle, PuzzleError
from flipkit.formats import generators, graphml


def effect(puzzle, switch):
    return {light: edge["step"] for light, edge in puzzle.graph[switch].items()}


def test_every_bundled_puzzle_loads_and_is_solved():
    assert len(flipkit.bundled()) == 23
    for name in flipkit.bundled():
        puzzle = flipkit.load(name)
        assert puzzle.name and puzzle.description and puzzle.start is None
        par = 6 if name == "shapeshifter" else 2
        assert flipkit.solve(puzzle, *flipkit.generate(puzzle, seed=0, par=par)).cost == par


def test_scalars_stay_as_typed(load):
    puzzle = load("symbols: [off, on]\nswitches:\n  no: [1, 01]\n  null: {1e3: -1}\nstart: [on, OFF, 1]\n")
    assert (puzzle.switches, puzzle.lights, list(puzzle.start)) == (("no", "null"), ("1", "01", "1e3"), [1, 0, 1])


@pytest.mark.parametrize(
    "start",
    [
        "010/111/010",
        "010/111/010 # a plus",
        "010/111/010\n#\n# Next",
        "|\n  010\n  111\n  010\n# 1",
        "[010, 111, 010]",
        "[[0,1,0],[1,1,1],[0,1,0]]",
        "\n  - 010\n  - 111\n  - 010",
        "\n  010\n  111\n  010",
        "|\n  .#.\n  ###\n  .#.\n##########\n# the end",
        '". # . / # # # / . # ."',
    ],
)
def test_ways_to_write_a_start(load, start):
    assert list(load(f"grid: 3 X 3\nstart: {start}\n").start) == [0, 1, 0, 1, 1, 1, 0, 1, 0]


def test_a_block_needs_no_last_line_break(load):
    assert len(load("shape: |\n  .#.\n  ###\n  .#.").lights) == 5


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ('Source,Target\nNew York,Boston\n"Salem, MA",Boston,\n', [("New York", "Boston"), ("Boston", "Salem, MA")]),
        ("// notes\nC# D # a tone\n# more\nD\tF#", [("C#", "D"), ("D", "F#")]),
        ("(0, 0) (0, 1) {}\n0,1 1,1", [("0,0", "0,1"), ("0,1", "1,1")]),
    ],
)
def test_edge_lists(load, content, edges):
    Path("g.csv").write_text(content)
    assert nx.utils.edges_equal(nx.Graph(load("graph: {file: g.csv}\ntoggles: adjacent").graph.edges).edges, edges)


def test_an_edge_list_keeps_its_steps(load):
    Path("g.edgelist").write_text("a b {'step': 2}")
    assert effect(load("graph: {file: g.edgelist}"), "b") == {"a": 2, "b": 1}


def test_cells_have_two_spellings(load):
    puzzle = load('grid: 3\nlocked: [2 3, "1,1"]\ncosts:\n  3,3: 7\n')
    assert (puzzle.locked, puzzle.costs[3, 3], puzzle.costs[1, 2]) == ({(2, 3), (1, 1)}, 7, 1)


def test_lights_that_fill_a_rectangle_read_as_a_grid(load):
    puzzle = load('switches:\n  a: ["2,1", "1,2"]\n  b: [1 1, 2 2]\nstart: 10/00\n')
    assert dict(zip(puzzle.lights, puzzle.start, strict=True)) == {(1, 1): 1, (1, 2): 0, (2, 1): 0, (2, 2): 0}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "grid: 5x5"),
        ("grid: 3\ntogles: row", 2, "did you mean 'toggles'"),
        ("grid: 3\ngrid: 4", 2, "already on line 1"),
        ("grid: 3\nhex: 2", 2, "exactly one"),
        ("states: 3", 1, "no layout"),
        ("grid: 3\n---\ngrid: 4", 3, "second YAML document"),
        ("grid: [3", 1, "not valid YAML"),
        ("grid: 3\n\x01", 2, "control character"),
        ("grid: !!python/object/apply:os.getcwd []", 1, "no YAML tags"),
        ("grid: 3\nformat: 2", 2, "upgrade"),
        ("grid: 0", 1, "a size is"),
        ("grid: 2001", 1, "4,000,000"),
        ("grid: 2000\ntoggles: adjacent+diagonal+knight", 2, "50,000,000"),
        ("hex: 1200", 1, "4,000,000"),
        ("grid: 3\nstates: 65537", 2, "2 to 65536"),
        ("grid: 3\ntoggles: row+colum", 2, "did you mean 'column'"),
        ("hex: 3\ntoggles: row", 2, "self, adjacent"),
        ("hex: 3\nwrap: true", 2, "no meaning"),
        ("grid: 3\nwrap: yes", 2, "horizontal"),
        ("grid: 3\nsymbols: abc", 2, "3 symbols for 2 states"),
        ("grid: 3\nsymbols: a?", 2, "cannot be a symbol"),
        ("grid: 3\nsymbols: #.", 2, "quotes"),
        ('grid: 3\ncosts:\n  "1,1": 2\n  "1,2": 1000001', 4, "1 to 1000000"),
        ('grid: 3\ncosts:\n  "1,1": 2\n  1 1: 3', 4, "twice"),
        ("grid: 3\ncosts: {1,1: 3}", 2, "split 1,1"),
        ("grid: 3\nlocked: [1,1]", 2, "needs quotes"),
        ('grid: 3\nlocked: ["4,4"]', 2, "unknown switch"),
        ("switches:\n  a: [1,2, 3,4]", 2, "split 1,2"),
        ('switches:\n  "1,1": [1,2]', 2, "split 1,2"),
        ("switches:\n  a: [1,1]", 2, "quotes"),
        ("lights: [left]\nswitches:\n  s: [lefft]", 3, "did you mean 'left'"),
        ("grid: 1x3\nstart: . # .", 2, "for a comment"),
        ("grid: 1x3\nstart: . # .  # the middle", 2, "for a comment"),
        ("shape:\n  ###  # top\n  .#.  # middle", 2, "for a comment"),
        ("shape:\n  .#.\n  ###\n  .#.", 3, "for a comment"),
        ("shape: |\n .#.\n###\n", 3, "for a comment"),
        ("grid: 3\nsymbols: . #", 2, "for a comment"),
        ("grid: 3\nstencil: [[10, 1, 10]]", 2, "not one character"),
        ("grid: 3\ngoal: unifrom", 2, "did you mean 'uniform'"),
        ("grid: 3 4", 1, "such as 4x6"),
        ("grid: 3\ntoggles: [self, row]", 2, r"with \+"),
        ("grid: 3\nlocked: [[1, 1]]", 2, "needs quotes"),
        ("switches:\n  a: {x:1}", 2, "space after the colon"),
        ("graph: {file: nope.gml}", 1, "no file nope.gml"),
        ("grid: 3\ngoal:\n  - .#.\n  - ###\n  - .#.", 4, "for a comment"),
        ("shape: |\n   .#.\n  ###\n", 3, "for a comment"),
        ("shape:\n  - o.o\n  ###\n  - o.o", 3, "for a comment"),
        ("shape:\n  ooo\n  ooo", 1, r"shape: \|"),
        ("grid: 3\nstencil: >\n  010\n  111\n  010\n", 2, r"stencil: \|"),
        ("shape: |\n  ooo\n  oo\n", 3, "uneven"),
        ("shape: |\n  oo\n   oo\n", 3, "uneven"),
        ("grid: 3\nstencil: 11/11", 2, "odd sides"),
        ("grid: 3\nstencil: '1'\ntoggles: self", 2, "not both"),
        ("grid: 3\nstart: |\n  010\n  1q1\n  010\n", 4, "'q'"),
        ("grid: 3\nstart:\n  - 010\n  - 11\n  - 010\n", 4, "2 cells"),
        ("grid: 3\nlocked: " + "[" * 30 + "]" * 30, 2, "nested too deeply"),
        ("grid: 3\nlocked: " + "[" * 5000, 2, "nest"),
        ("grid: 3\nstart: &a [*a]", 2, "no anchor"),
        ("a0: &a0 [0]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(9)), 8, "aliases"),
        ("graph: {edges: [[1,1, 1,2]]}", 1, "pair of nodes"),
        ("graph:\n  nodes: [a]\n  edges: [[a, b]]", 3, "not in 'nodes'"),
        ("graph:\n  edges: [[a, b]]\n  seed: 1", 3, "does not belong"),
        ("graph: {generator: write_gml}", 1, "not a graph generator"),
        ("graph: {generator: gnp_random_graph, args: [5, 0.5]}", 1, "needs a seed"),
        ("graph: {generator: cycle_graph}", 1, "takes n"),
        ("graph: {generator: path_graph, args: [1.5]}", 1, "refuses"),
        ("graph: {generator: hypercube_graph, args: [40]}", 1, "too large"),
        ("graph: {generator: balanced_tree, args: [99999999, 99999999]}", 1, "too large"),
        ("graph: {generator: complete_graph, args: [100000]}", 1, "too large"),
        ("graph: {generator: complete_graph, args: [7071]}", 1, "8,000,000 edges"),
        ("graph: {generator: gnp_random_graph, args: [7000, 0.9], seed: 1}", 1, "8,000,000 edges"),
        ("graph: {generator: cycle_graph, args: [[1, 2, 3]]}", 1, "takes n"),
        ("graph:\n  generator: petersen_graph\n  seed: 1", 3, "not random"),
        ("switches:\n  a: [x]\n  b: [y, x, y]", 3, "'y' stands twice under switch 'b'"),
        ('grid: 1x2\nstart:\n  1 1: 0\n  1 2: 0\n  "1,1": 1', 5, "given twice"),
        ("graph: {generator: null_graph}", 1, "no nodes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_file_line_and_cause(load, text, line, cause):
    with pytest.raises(PuzzleError, match=cause) as refusal:
        load(text)
    assert (refusal.value.source, refusal.value.line) == ("p.yaml", line)


def test_changes_apply_before_the_boards_are_read(load):
    puzzle = load("grid: 2\nsymbols: ab\nstart: 012/120\ngoal: 2\n", size="2x3", states=3)
    assert (puzzle.symbols, list(puzzle.start), puzzle.goal) == (("0", "1", "2"), [0, 1, 2, 1, 2, 0], (2,) * 6)


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_edgelist, nx.write_graph6])
def test_graph_files_are_found_beside_the_puzzle(folder, write):
    (folder / "in").mkdir()
    name = f"g.{write.__name__.split('_')[1]}"
    write(nx.path_graph(4), folder / "in" / name)
    (folder / "in" / "p.yaml").write_text(f"graph: {{file: {name}}}")
    assert flipkit.solve(flipkit.load("in/p.yaml"), "1110").cost == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.graphml", "<a"),
        ("g.gml", "graph ["),
        ("g.g6", "~~"),
        ("g.txt", "a b c"),
        ("g.txt", "3\n0 1"),
        ("g.txt", "a b {oops}"),
        ("g.txt", "a b {'step': 2}\nb a"),
        ("g.graphml", "<graphml><graph><node id='a'/></graph><graph><node id='b'/></graph></graphml>"),
        ("g.graphml", "<graphml><graph><node id='a'><graph><node id='b'/></graph></node></graph></graphml>"),
        ("g.png", ""),
        ("g.xml", "<!ENTITY"),
    ],
)
def test_broken_graph_files(load, name, content):
    Path(name).write_text(content)
    with pytest.raises(PuzzleError, match=name):
        load(f"graph: {{file: {name}}}")


@pytest.mark.parametrize("name", sorted(generators.SIZES))
def test_no_generator_builds_more_than_its_stated_size(name):
    lists = [[[2, 2, 2, 2]], [[1, 1, 2]], [8, [1, 3]], [6, [3], 6], [[[0, 2], [1, 3]]], [[3, 3], 1, 1], [[4], [[1]]]]
    numbers = [
        [4],
        [9, 3],
        [3, 8],
        [6, 9],
        [9, 0.9],
        [9, 4, 0.5],
        [9, 2, 3, 0.5],
        [3, 3, 0.9, 0.9],
        [200],
        [5, 0.5, 0.5],
        [9, 2, 0.2, 0.2],
    ]
    built = 0
    for args in [*lists, *numbers]:
        try:
            nodes, edges, *_ = map(float, generators.SIZES[name](*args))
            if nodes >= 3000:
                continue
            seed = "1" if "seed" in inspect.signature(getattr(nx, name, len)).parameters else None
            graph = generators.generate(name, [as_text(arg) for arg in args], seed)
        except (PuzzleError, TypeError, OverflowError, ValueError):
            continue  # these arguments are another generator's
        built += 1
        assert len(graph) <= nodes + 0.01 and graph.number_of_edges() <= 2 * edges + 1
    assert built or not hasattr(nx, name)


def as_text(arg):
    return list(map(as_text, arg)) if isinstance(arg, list) else str(arg)


def test_flip_game_id():
    # Two cells wide: the first switch flips both lights and the second only its own. The first light is lit.
    puzzle = flipkit.load("2x1:d,8")
    assert (effect(puzzle, (1, 1)), effect(puzzle, (1, 2))) == ({(1, 1): 1, (1, 2): 1}, {(1, 2): 1})
    assert flipkit.solve(puzzle).presses == ((1, 1), (1, 2))
    with pytest.raises(PuzzleError, match="needs 1"):
        flipkit.load("2x1:dd,8")


def test_the_same_puzzle_in_yaml_and_in_python(load):
    written = load("shape: |\n  oo.\n  ooo\nstencil: |\n  .2.\n  .11\n  ...\nstates: 3\nwrap: horizontal\n")
    built = Puzzle.from_shape(["oo.", "ooo"], stencil=".2./.11/...", states=3, wrap="horizontal")
    assert nx.utils.graphs_equal(written.graph, built.graph)
    assert effect(built, (2, 3)) == {(2, 3): 1, (2, 1): 1}


def write_graphml(keys, edges):
    nodes = '<node id="a"/><node id="b"/>'
    Path("g.graphml").write_text(f'<graphml>{keys}<graph edgedefault="directed">{nodes}{edges}</graph></graphml>')


@pytest.mark.parametrize("scopes", [('for="edge"', 'for="node"'), ('for="all"', "")])
def test_graphml_defaults_count(load, scopes):
    keys = "".join(
        f'<key id="{name}" {scope} attr.name="{name}" attr.type="int"><default>2</default></key>'
        for name, scope in zip(["step", "cost"], scopes, strict=True)
    )
    write_graphml(keys, '<edge source="a" target="b"/><edge source="b" target="a"><data key="step">3</data></edge>')
    puzzle = load("graph: {file: g.graphml}\nstates: 5\ntoggles: adjacent\ncosts: {b: 4}")
    assert (effect(puzzle, "a"), effect(puzzle, "b"), puzzle.costs) == ({"b": 2}, {"a": 3}, {"a": 2, "b": 4})


def test_a_repeated_graphml_edge_counts_once_or_is_refused(load):
    key = '<key id="s" for="edge" attr.name="step" attr.type="int"/>'
    edge = '<edge id="e" source="a" target="b"><data key="s">{}</data></edge>'.format
    write_graphml(key, edge(2) + edge(2))
    assert effect(load("graph: {file: g.graphml}\nstates: 5"), "a") == {"a": 1, "b": 2}
    write_graphml(key, edge(2) + edge(3))
    with pytest.raises(PuzzleError, match="different steps"):
        load("graph: {file: g.graphml}\nstates: 5")


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml])
def test_node_costs_count_in_graph_files(load, write):
    graph = nx.Graph([("a", "b")])
    graph.nodes["a"]["cost"] = 5
    name = f"g.{write.__name__.split('_')[1]}"
    write(graph, name)
    assert load(f"graph: {{file: {name}}}").costs == {"a": 5, "b": 1}


def test_graphml_is_written_only_if_it_can_be_loaded(folder, monkeypatch):
    puzzle = Puzzle.from_grid(4)
    size = Path("g.graphml").write_bytes(flipkit.export(puzzle, to="graphml").encode())
    monkeypatch.setattr(graphml, "MOST_BYTES", size)
    assert len(flipkit.load("g.graphml").lights) == 16
    monkeypatch.setattr(graphml, "MOST_BYTES", size - 1)
    for call in lambda: flipkit.load("g.graphml"), lambda: flipkit.export(puzzle, to="graphml"):
        with pytest.raises(PuzzleError, match="too large"):
            call()


def test_a_refusal_leaves_the_collector_running(load):
    with pytest.raises(PuzzleError):
        load("grid: [")
    assert gc.isenabled()


@pytest.fixture
def load_graph(load, folder):
    def load_graph(name, text, beside=""):
        (folder / name).write_text(text, "utf-8")
        return load(f"graph: {{file: {name}{beside}}}")

    return load_graph


@pytest.mark.parametrize(
    "head",
    [
        "u,v",
        "Node A,Node B",
        "Von;Nach",
        "My graph",
        "Rooms",
        "Paths from home to the 3 rooms",
        "My graph\nu,v",
        "Rooms,\nfrom,to",
    ],
)
def test_words_above_numbers_are_no_edge(load_graph, head):
    assert load_graph("g.csv", f"{head}\n1,2\n2,3\n").lights == ("1", "2", "3")


def test_words_that_are_nodes_stay_an_edge(load_graph):
    assert len(load_graph("g.csv", "hub,1\n1,2").lights) == 3
    assert len(load_graph("g.csv", "u,v\n1,2", ", nodes: [u, v, 1, 2]").lights) == 4
    assert len(load_graph("g.csv", "a,b\nc,d\n1,2").lights) == 6
    assert len(load_graph("g.csv", "u,v\na,b").lights) == 2
    with pytest.raises(PuzzleError, match="a title or an edge"):
        load_graph("g.csv", "Graph 1\n1,2")
    assert len(load_graph("g.csv", "My rooms\nsource,target\na,b").lights) == 2


def test_further_columns_under_any_header(load_graph):
    assert load_graph("g.csv", "u,v,weight,step\n1,2,0.5,3").graph.edges["1", "2"]["step"] == 3
    with pytest.raises(PuzzleError, match="does not show the nodes"):
        load_graph("g.csv", "id,u,v\n0,1,2")


def test_a_graphml_edge_says_itself_whether_it_is_directed(load_graph):
    def edges(default, *own):
        written = "".join(f'<edge source="a" target="{node}" {kind}/>' for node, kind in zip("bc", own, strict=False))
        nodes = '<node id="a"/><node id="b"/><node id="c"/>'
        graph = load_graph(
            "g.graphml", f'<graphml><graph edgedefault="{default}">{nodes}{written}</graph></graphml>'
        ).graph
        return {tail + head for tail, head in graph.edges if tail != head}

    assert edges("undirected", 'directed="1"') == edges("undirected", 'directed="true"') == {"ab"}
    assert edges("directed", 'directed="0"') == {"ab", "ba"}
    with pytest.raises(PuzzleError, match="mixes directed and undirected"):
        edges("undirected", 'directed="1"', "")


def test_graph6_keeps_to_its_characters(load_graph):
    assert len(load_graph("g.g6", ">>graph6<<Bw\r\n").lights) == 3
    with pytest.raises(PuzzleError, match="not '!'"):
        load_graph("g.g6", "B!")


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("switches: {a: [Lamp], b: [lamp]}", "lights"),
        ("switches: {Big red: [x], bigred: [y]}", "switches"),
        ("graph: {edges: [[café, b], [b, cafe\u0301]]}", "nodes, in different Unicode forms"),
    ],
)
def test_names_that_look_alike_are_pointed_out_once(load, caplog, text, what):
    flipkit.export(load(text), to="yaml")
    assert [f"are two {what};" in message for message in caplog.messages] == [True]


def test_two_lights_in_one_item_are_refused(load):
    with pytest.raises(PuzzleError, match="line 3: YAML took 'x, y' for one light"):
        load("switches:\n  a:\n    - x, y")
    assert len(load('switches:\n  a:\n    - "x, y"\n    - 1, 2').lights) == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [("g.mtx", "%%MatrixMarket matrix coordinate\n2 2 1\n1 2"), ("g.xml", '<?xml version="1.0"?>\n<a b="c: d"/>')],
)
def test_another_kind_of_file_is_told_which_are_read(folder, name, text):
    (folder / name).write_text(text)
    with pytest.raises(PuzzleError, match=r"a YAML file, a \.graphml file"):
        flipkit.load(name)


def test_a_quoted_name_in_an_edge_list_holds_no_comment(load, folder):
    (folder / "edges.csv").write_text('source,target\nhall,"lamp #1"  # the first\nhall,"lamp #2"\n')
    assert list(load("graph: {file: edges.csv}").lights) == ["hall", "lamp #1", "lamp #2"]


def test_a_puzzle_in_a_fence_of_tildes(load):
    assert len(load("~~~yaml\ngrid: 3\n~~~\n").lights) == 9
