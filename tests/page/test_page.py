"""The page in a real browser, and the server's guards, against a server that the test starts on loopback."""

import json
import os
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support.released import recorded

import flipkit

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def serve(start):
    return lambda *args: start("play", *args, "--no-browser").stdout.readline().strip()


@pytest.fixture(scope="module")
def address():
    """A server with no puzzle of its own. It keeps nothing, so the tests can share it."""
    command = [sys.executable, "-m", "flipkit", "play", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.kill()


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        assert not os.environ.get("CI"), "CI must run the browser tests"
        pytest.skip("no Chromium on PATH, so the page is not tested in a browser")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER, args=QUIET) as browser:
        yield browser


@pytest.fixture
def visit(browser, address):
    """Open the page at phone width. It must raise no error and ask no other host for anything."""
    page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
    page.set_default_timeout(15_000)
    errors, hosts = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))

    def visit(puzzle=None, board=None, at=address, **changes):
        fields = {"puzzle": puzzle, "board": board, "changes": changes and json.dumps(changes)}
        page.goto(at + (f"#{urlencode({key: each for key, each in fields.items() if each})}" if puzzle else ""))
        settle(page)
        return page

    yield visit
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert (errors, hosts) == ([], {"127.0.0.1"})


def settle(page):
    """Playwright's own waits poll slowly."""
    page.evaluate("async () => { while (document.body.ariaBusy === 'true') await new Promise(go => setTimeout(go)) }")


def click(page, *names, role="button"):
    for name in names:
        page.get_by_role(role, name=name, exact=True).click()
        settle(page)


def unfold(page, summary):
    page.locator("summary", has_text=summary).click()


def cell(page, name):
    return page.locator(f'#board .node[data-name="{name}"]')


def tap(page, *names):
    for name in names:
        cell(page, name).locator(".outline").tap()
    settle(page)


def marked(page, mark="ring"):
    return page.locator(f"#board .node:has(.{mark})").evaluate_all("nodes => nodes.map(node => node.dataset.name)")


def board(page):
    return "".join(page.locator("#board .symbol").all_text_contents())


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=30_000)


def test_from_the_picker_to_the_pilots_six_presses(visit):
    page = visit()
    expect(page.locator("#gallery svg")).to_have_count(len(flipkit.bundled()))
    click(page, "The Pilots Brothers' refrigerator")
    tap(page, "1,2", "4,2")
    click(page, "Solve")
    assert marked(page) == ["1,1", "1,3", "1,4", "4,1", "4,3", "4,4"]
    expect(page.get_by_role("radio", name="Edit")).to_be_checked()
    click(page, "Press 4,4", "Press 1,3", "Press 4,4", role="checkbox")
    assert marked(page) == ["1,1", "1,4", "4,1", "4,3", "4,4"]
    page.go_back()
    expect(page.locator("#gallery")).to_be_visible()
    page.go_forward()
    expect(page.get_by_role("checkbox", name="Press 1,3")).to_be_checked()


def test_hints_win_a_level_and_the_win_stays(visit):
    page = visit("orbix")
    unfold(page, "Practise")
    shows(page, "#pars", "Pars run from 1 to 12.")
    page.get_by_label("at par").fill("2")
    click(page, "New level")
    for _ in range(2):
        click(page, "Hint")
        (name,) = marked(page)
        tap(page, name)
    tap(page, name)
    shows(page, "#score", "3 presses · par 2")
    shows(page, "#win", "Solved at par!")


def test_quotas_count_the_whole_game(visit):
    page = visit("grid: 1x3\npieces: {dot: x, pair: xx}\nquotas: [{each: piece, exactly: 1}]\n", "100")
    shows(page, "#notes", "Quota: exactly 1 press of each piece.")
    click(page, "Play", role="radio")
    tap(page, "dot@1,1")
    shows(page, "#win", "the quota of exactly 1 press of pair is 1 press short")
    tap(page, "dot@1,2")
    shows(page, "body", "dot@1,2 cannot be pressed: it would break the quota of exactly 1 press of dot.")
    click(page, "Undo")
    tap(page, "pair@1,1")
    click(page, "Solve")
    assert marked(page) == ["dot@1,2"]
    tap(page, "dot@1,2")
    shows(page, "#win", "Solved at par!")


def test_conditions_and_avoided_boards_are_explained_and_kept(visit):
    page = visit("switches: {a: [a], b: [b]}\nwhen: {b: {a: 1}}\navoid: [0 1]\n", "1 1")
    shows(page, "#notes", "'b' can be pressed only while 'a' is 1.")
    click(page, "Play", role="radio")
    tap(page, "a")
    shows(page, "body", "a cannot be pressed: it would bring up the avoided board '0 1'.")


def test_teach_a_puzzle_save_it_and_open_it_again(visit, folder):
    page = visit()
    unfold(page, "teach it")
    page.get_by_label("Lights in a row").fill("3")
    page.get_by_label("States of each light").fill("4")
    click(page, "Start teaching")
    for lights in "b", "cc", "aaa":
        tap(page, *lights)
        click(page, "Next switch")
    tap(page, "a")
    unfold(page, "Paste, copy and save")
    with page.expect_download() as saved:
        click(page, "Save as a file")
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    puzzle = flipkit.load(path)
    steps = {("a", "a", 1), ("a", "b", 1), ("b", "b", 1), ("b", "c", -1), ("c", "c", 1)}
    assert (set(puzzle.graph.edges(data="step")), list(puzzle.start)) == (steps, [1, 0, 0])
    click(page, "Clear", "Other puzzles")
    page.locator("#file").set_input_files(path)
    expect(cell(page, "a")).to_have_attribute("aria-label", "a, is 1")
    click(page, "Solve")
    assert page.locator("#steps li").all_inner_texts() == [" Press a · 3 times", " Press b", " Press c"]


def test_pointing_focusing_and_looking_show_what_a_switch_changes(visit):
    page = visit("lights-out-cube")
    cell(page, "U,1,1").hover()
    shows(page, "#preview", "U,1,1 changes")
    assert marked(page, "change") == ["U,1,1", "U,1,2", "U,2,1", "L,1,1", "B,1,3"]
    cell(page, "U,1,1").press("ArrowRight")
    shows(page, "#preview", "U,1,2 changes")
    page = visit("clocks")
    click(page, "Look", role="radio")
    tap(page, "4")
    assert (marked(page, "change"), board(page)) == (["1,1", "2,1", "3,1"], "0" * 9)


def test_pasted_text_gives_an_error_in_view_or_a_certificate_and_the_closest(visit):
    page = visit("lights-out")
    unfold(page, "Paste, copy and save")
    page.get_by_label("Board text").fill("10000\n00000\n00q00")
    click(page, "Use this text")
    shows(page, "#message", "line 3: 'q'")
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=1)
    page.get_by_label("Board text").fill(typed := "10000/00000/00000/00000/00000")
    click(page, "Solve")
    shows(page, "#verdict", "but an odd number must change")
    assert "1,1" in marked(page, "diamond") and len(marked(page, "diamond")) in (12, 16)
    click(page, "Show the closest I can get", "Copy the board")
    assert marked(page, "cross") == ["1,1"]
    expect(page.get_by_label("Board text")).to_have_value(typed)
    page.get_by_label("Board text").fill("given up on")
    click(page, "Clear", "Solve")
    shows(page, "#verdict", "Already solved.")


def test_the_keyboard_plays_and_undo_covers_everything_after_a_reload(visit):
    page = visit("grid: 3\nstart: 010/111/010\nlocked: [1 1]")
    cell(page, "1,1").press("Enter")
    shows(page, "#message", "1,1 cannot be pressed: it is locked.")
    for key in "ArrowDown", "ArrowRight", "Space", "Enter", "Enter", "Enter":
        page.keyboard.press(key)
    shows(page, "#score", "4 presses · par 1")
    click(page, "Solve", "Reset", "Clear")
    page.reload()
    click(page, "Undo", "Undo")
    assert (board(page), marked(page)) == ("010111010", ["2,2"])
    shows(page, "#score", "4 presses")
    click(page, "Undo")
    assert marked(page) == []


def test_controls_change_the_puzzle_and_its_address_restores_it(visit):
    page = visit("lights-out")
    unfold(page, "Size and rules")
    for size, selector, text in ("101", "#message", "the limit is 10,000"), ("2x3", "#facts", "size 2x3"):
        page.get_by_label("Size").fill(size)
        page.get_by_label("Size").press("Enter")
        shows(page, selector, text)
    page.get_by_label("A press changes").select_option("row+column")
    tap(page, "1,1")
    click(page, "Goal", role="radio")
    tap(page, "2,3", "2,3")
    other = page.context.browser.new_page()
    other.goto(page.url)
    shows(other, "#facts", "its whole row and column")
    shows(other, "#name", "Lights Out, changed")
    assert (board(other), other.locator("#target .symbol").all_text_contents()) == ("100000", [*"00000?"])
    other.close()


@pytest.mark.parametrize("late", [{"json": {"board": [1] * 25}}, {"status": 500, "body": "Oops"}])
def test_the_last_request_wins(visit, late):
    page, held = visit("lights-out"), []
    page.route("**/api/level", lambda route: held.append(route), times=1)
    unfold(page, "Practise")
    with page.expect_request("**/api/level"):
        page.get_by_role("button", name="New level").click()
    page.get_by_label("at par").fill("5")
    click(page, "New level")
    held[0].fulfill(**late)
    shows(page, "#score", "par 5")
    expect(page.get_by_role("status")).to_be_hidden()
    page.route("**/api/solve", lambda route: route.fulfill(status=500, body="Oops"))
    click(page, "Solve")
    shows(page, "#message", "reload the page, and try again.")


@pytest.mark.parametrize(
    ("puzzle", "changes", "start", "refused", "why", "win"),
    [
        ("sliders", {}, "6 5 6 0", "a", "it would take 'a' past its end.", "Solved at par!"),
        (
            "lights-out-lit",
            {"size": 3},
            "110/001/010",
            "3,3",
            "3,3 cannot be pressed: its light is off.",
            "Solved at par!",
        ),
        ("berlekamp", {"size": "3x4"}, "1100/0110/1011", "1,1", "not a switch.", "As close as can be at par!"),
    ],
    ids=["sliders", "lit-only", "closest"],
)
def test_a_lock_refuses_what_cannot_be_pressed_and_opens_by_its_rings(visit, puzzle, changes, start, refused, why, win):
    page = visit(puzzle, start, **changes)
    tap(page, refused)
    shows(page, "#message", why)
    click(page, "Solve")
    while rings := marked(page):
        ringed = cell(page, rings[0])
        ringed.press("Shift+Enter" if "to press -" in ringed.get_attribute("aria-label") else "Enter")
        settle(page)
    shows(page, "#win", win)
    assert page.locator("#steps input:not(:checked)").count() == 0


def test_the_command_lines_puzzle_opens_and_its_names_stay_text(visit, serve, folder):
    (folder / "p.yaml").write_text('name: <img src=x>\ndescription: Old\nswitches: {"<b>s</b>": ["<i>"]}\nstart: 1')
    page = visit(at=serve("p.yaml", "--states", "3"))
    click(page, "Hint")
    expect(page.get_by_role("heading")).to_have_text("<img src=x>, changed")
    shows(page, "#steps", "Press <b>s</b> · 2 times")
    assert (page.locator("img, b, i").count(), page.locator("#description").inner_text()) == (0, "")


def ask(address, path, body=None, **headers):
    """The status, and the answer if it is JSON."""
    connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
    body = json.dumps(body) if isinstance(body, dict | list) else body
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"} | headers)
    with connection.getresponse() as response:
        text = response.read()
        connection.close()
        return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else None


def test_the_released_routes_answer_for_the_named_puzzle_and_the_new_for_their_own(serve):
    address = serve("pilots")
    assert {"effects", "goalText", "nodes", "shades", "start"} <= ask(address, "/puzzle")[1].keys()
    board = ask(address, "/convert", '"-+--/----/----/-+--"')[1]["states"]
    assert ask(address, "/solve", board)[1]["counts"] == [1, 0, 1, 1, *[0] * 8, 1, 0, 1, 1]
    assert len(ask(address, "/level", "2")[1]["states"]) == 16
    assert [ask(address, "/solve", body)[0] for body in ("[7]", "null", "0" * (2**18 + 1))] == [422, 422, 413]
    assert ask(address, "/api/solve", {"puzzle": "grid: 4", "board": "1100/1000/0000/0000"})[1]["runs"] == [[0, 1]]


@recorded("routes")
def test_a_released_route_still_answers(address, name, old):
    question, keys = old
    status, answer = ask(address, name, json.dumps(question))
    assert status == 200 and set(keys) <= answer.keys()


@recorded("addresses")
def test_a_released_address_still_opens(visit, address, name, old):
    symbols, verdict = old
    page = visit(at=address + name)
    assert board(page) == symbols
    click(page, "Solve")
    shows(page, "#verdict", verdict)


def test_the_server_refuses_what_the_page_would_not_send(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    assert ask(address, "/", Host="elsewhere.example")[0] == 400
    assert ask(address, "/api/first", "{}", **{"Content-Type": "text/plain"})[0] == 415
    assert [ask(address, "/api/solve", body)[0] for body in ("{", "[" * 9999, "[7]", "{}")] == [400, 400, 422, 422]
    assert [ask(address, path)[0] for path in ("/server.py", "/../pyproject.toml")] == [404, 404]
    for runs in [[25, 1]], [[0, 0]], [0], "a":
        assert ask(address, "/api/play", {"puzzle": "lights-out", "board": "0", "runs": runs})[0] == 422


def test_no_request_reads_a_file_or_builds_a_large_puzzle(address, folder):
    (folder / "p.yaml").write_text("grid: 3")
    (folder / "edges.txt").write_text("a b")
    for puzzle, changes, cause in [
        (str(folder / "p.yaml"), {}, "keys and values"),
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
