"""The server's routes and guards."""

import json
import re
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest


def ask(address, path, body=None, **headers):
    """The status, and the answer if it is JSON."""
    connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
    body = json.dumps(body) if isinstance(body, dict | list) else body
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"} | headers)
    with connection.getresponse() as response:
        text = response.read()
        connection.close()
        return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else None


def test_a_request_is_about_its_own_puzzle_and_not_the_one_that_was_opened(serve):
    question = {"puzzle": "grid: 4", "board": "1100/1000/0000/0000"}
    assert ask(serve("pilots"), "/api/solve", question)[1]["runs"] == [[0, 1]]


def test_the_server_refuses_what_the_page_would_not_send(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    assert ask(address, "/", Host="elsewhere.example")[0] == 400
    assert ask(address, "/api/first", "{}", **{"Content-Type": "text/plain"})[0] == 415
    assert [ask(address, "/api/solve", body)[0] for body in ("{", "[" * 9999, "[7]", "{}")] == [400, 400, 422, 422]
    assert ask(address, "/api/solve", "0" * (2**21 + 1))[0] == 413
    assert [ask(address, path)[0] for path in ("/server.py", "/../pyproject.toml")] == [404, 404]
    for runs in [[25, 1]], [[0, 0]], [0], "a":
        assert ask(address, "/api/play", {"puzzle": "lights-out", "board": "0", "runs": runs})[0] == 422


def test_no_request_reads_a_file_or_builds_a_large_puzzle(address, folder):
    (folder / "p.yaml").write_text("grid: 3")
    (folder / "edges.txt").write_text("a b")
    for puzzle, changes, cause in [
        (str(folder / "p.yaml"), {}, "no bundled puzzle has that name"),
        ("Lights-Out", {}, "no bundled puzzle has that name; did you mean 'lights-out'"),
        (f"graph: {{file: '{folder / 'edges.txt'}'}}", {}, "reads no graph file"),
        ("lights-out", {"graph": "path_graph:3"}, "cannot change"),
        ("grid: 2000", {}, "10,000 lights"),
        ("arrow-hex", {"size": 1000}, "10,000 lights"),
        ("graph: {generator: complete_graph, args: 1000}", {}, "100,000 edges"),
        ("grid: 100\nstencil: " + "1" * 999, {}, "3,000,000 edges"),
        ("#" * (2**19 + 1), {}, "512 kB"),
    ]:
        assert cause in ask(address, "/api/describe", {"puzzle": puzzle, "changes": changes})[1]["error"]


def test_a_flag_needs_a_puzzle_to_change(run):
    done = run("play", "--size", "3")
    assert (done.exit_code, "no puzzle to change" in done.stderr) == (2, True)


def test_without_the_extra_play_says_how_to_install_it(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "flipkit.page.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    done = run("play", "pilots")
    assert (done.exit_code, "pip install '.[play]'" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("action", "body", "cause"),
    [
        ("locate", {"width": 1, "height": 1, "data": "?"}, "base 64"),
        ("locate", {"width": 2, "height": 1, "data": "AAAAAA=="}, "four bytes"),
        ("recognise", {"width": 1, "height": 1, "data": "AAAAAA==", "colours": [0, 0, 1]}, "2 by 3 numbers"),
        ("observe", {"move": 0, "board": "0"}, "give 'after'"),
        ("trial", {"board": "0", "jams": [0]}, "a move and its board"),
        ("rearrange", {"rows": 1, "columns": 3, "buttons": 0}, "cannot be changed here"),
        ("play", {"board": "000/000/000"}, "the size is set in the step Puzzle"),
    ],
)
def test_a_bad_question_is_told_its_fault(address, action, body, cause):
    status, answer = ask(address, f"/api/{action}", {"puzzle": "lights-out"} | body)
    assert status == 422 and cause in answer["error"]


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        ("grid: 3\nwrap: horizontal", "left and right edges meet"),
        ("switches: {a: [a], b: [b]}\nstates: 3\nreversible: [b]", "Only b can also be pressed backward"),
        ("clocks", "State 0 is twelve"),
    ],
)
def test_a_rule_is_described_as_it_is(address, puzzle, words):
    assert words in str(ask(address, "/api/describe", {"puzzle": puzzle})[1])


def test_a_puzzle_that_no_method_takes_names_the_command(address):
    changes = {"size": "100", "states": 65521, "toggles": "row+column", "name": "My $(door)", "closest": False}
    status, answer = ask(address, "/api/solve", {"puzzle": "lights-out", "changes": changes, "board": "1"})
    assert status == 422 and 'run "flipkit solve my-door.yaml"' in answer["error"]


@pytest.mark.parametrize(
    ("action", "question", "words"),
    [
        ("describe", {"changes": {"size": 2}}, "'tee' is 2x3, but the grid is 2x2"),
        ("describe", {}, "Make exactly 1 press of each piece"),
        ("solve", {"board": "1000/0000/0000/0000"}, "the rules on how often things are used"),
        (
            "play",
            {"puzzle": "switches: {a: [a], b: [b]}\nwhen: {b: {a: 1}}", "board": "0", "runs": [[1, 1]]},
            "b cannot be pressed: it needs 'a' to be 1",
        ),
    ],
)
def test_a_player_with_no_file_hears_nothing_of_its_lines_or_keys(address, action, question, words):
    answer = ask(address, f"/api/{action}", {"puzzle": "shapeshifter"} | question)[1]
    said = str([answer.get(key) for key in ("error", "notes", "sentence", "refusal")])
    assert words in said and not re.search("(?i)line |quota|'when'", said)


def test_a_form_that_makes_order_matter_is_not_refused_for_the_files_tie_break(address):
    assert ask(address, "/api/describe", {"puzzle": "fliptile", "changes": {"lit_only": True}})[1]["ordered"]
