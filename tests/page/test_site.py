"""A site that is really built, served from a path of a plain web server, and used in each browser."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.browsing import BROWSERS, board, cell, click, launched, marked, saved, settle, shows
from support.constraints import random_game
from support.locks import random_lock
from support.pieces import SMALL, dropped
from support.requirements import random_requirements
from support.screenshots import GOLD_ON_SLATE, screenshot

import flipkit
from flipkit import Puzzle
from flipkit.page import actions
from flipkit.page.builder import PuzzleBuilder
from flipkit.page.site.build import write_page
from flipkit.page.site.folder import publish

ASK = """async ([action, given]) =>
    (await import(new URL("ask.js", document.querySelector("script").src))).ask(action, given)"""
STORED = "async () => (await (await caches.open('flipkit')).keys()).map(({ url }) => url)"
FLIP = "3x2:c182060c1,80"
# Asks a worker of its own for a search that would take minutes, and revokes the flag.
ABANDON = """(script) => new Promise((resolve) => {
    const [worker, flag] = [new Worker(script, { type: "module" }), URL.createObjectURL(new Blob())];
    const body = JSON.stringify({ puzzle: "lights-out", changes: { size: "61" }, board: "1" });
    worker.onmessage = ({ data }) => (data.isReady ? URL.revokeObjectURL(flag) : data.answer && resolve(data.answer));
    worker.postMessage({ action: "solve", body, flag });
})"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www") / "games" / "solver"
    command = [sys.executable, "-m", "flipkit", "site", folder, "pilots", "--size", "6"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode and not os.environ.get("CI") and (not shutil.which("npm") or "could not fetch" in done.stderr):
        pytest.skip("no npm, or no connection, so no site is built")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with launched(request.param) as browser:
        yield browser


@pytest.fixture
def host(browser, site, tmp_path):
    """A host that knows no types but those of plain pages, and lets browsers keep any file for ten minutes.

    It refuses the files whose names end as in `broken`, sends half of those in `stalled`, and the home page in
    place of those in `disguised`. It hangs up if `is_gone`.
    """
    ended = Event()

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return super().guess_type(path) if path.endswith((".html", ".css", ".js")) else "application/octet-stream"

        def do_GET(self):
            if self.path.endswith(server.disguised):
                self.path = "/games/solver/index.html"
            if self.path.endswith(server.broken):
                self.send_error(503)
            elif not server.is_gone:
                super().do_GET()

        def send_response(self, code, *args):
            super().send_response(code, *args)
            self.send_header("Cache-Control", server.caching if code == 200 else "no-store")

        def copyfile(self, source, output):
            content, stalls = source.read(), self.path.endswith(server.stalled)
            server.sent += len(content)
            output.write(content[: len(content) // 2] if stalls else content)
            ended.wait(None if stalls else 0)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "www")) as server:
        server.broken = server.stalled = server.disguised = ()
        server.is_gone, server.sent, server.caching = False, 0, "max-age=600"
        server.folder = shutil.copytree(site, tmp_path / "www" / "games" / "solver")
        server.address = f"http://127.0.0.1:{server.server_port}/games/solver/"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        ended.set()
        server.shutdown()


def test_a_site_is_small_and_carries_its_licences(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < 30e6
    licences = {path.name.split("-")[0].removesuffix(".txt"): path.read_text("utf-8") for path in site.glob("lic*/*")}
    assert "Mozilla Public License" in licences["pyodide"]
    for name in "python", "networkx", "numpy", "python_sat", "pyyaml", "rich", "six", "threadpoolctl":
        assert "copyright" in licences[name].lower(), name


def questions():
    """Every bundled puzzle, random rules, and numbers that would overflow the browser's default integers."""
    for name in flipkit.bundled():
        yield name, list(next(iter(flipkit.random_boards(flipkit.load(name), 1, seed=1))))
    yield "lights-out-lit", "1"
    yield "grid:\t1x3\t# typed with tabs\navoid: [1?0]\n", "010"
    yield "grid: 5\nquotas: [{exactly: 17}]\n", "1"
    yield "lights: [a, b, c]\nstates: [360, 361, 65521]\nswitches: {x: [a, b, c]}\n", "359 360 65520"
    yield "grid: 4\nstates: 3\npieces: [xx, x/x, xxx/.x.]\nquotas: [{each: piece, exactly: 1}]\n", "1"
    dear = Puzzle.from_grid("1x3", states=101, reversible=True, closest=True, costs={"1,1": 1000}, avoid=["1 1 1"])
    drawn = [(dear.replace(locked=["1,2", "1,3"]), [50, 7, 9]), *map(random_lock, range(40))]
    games = [
        *map(random_game, range(40)),
        *(game for game in map(random_requirements, range(30)) if not game.functions),
    ]
    for puzzle, start in drawn + [(game.puzzle, game.board) for game in games]:
        yield flipkit.export(puzzle, to="yaml"), list(start)


def test_the_browser_gives_the_same_answers(visit, host):
    page, builder = visit(at=host.address), PuzzleBuilder(None, is_changed=False)
    for puzzle, start in questions():
        question = {"puzzle": puzzle, "board": start}
        here, there = actions.answer(actions.solve, builder, question), page.evaluate(ASK, ["solve", question])
        for key in "status", "cost", "runs", "missed":
            assert there[key] == json.loads(json.dumps(here[key])), question
    for name in "pilots", "lights-out", "sliders":
        question = {"puzzle": name, "board": "1"}
        assert page.evaluate(ASK, ["working", question]) == actions.answer(actions.working, builder, question)
    assert "between" in page.evaluate(ASK, ["pars", {"puzzle": "lights-out-2000"}])["sentence"]


def test_the_browser_puts_down_eighteen_pieces(visit, host):
    page = visit(at=host.address)
    for seed in range(3):
        level, start, _ = dropped(seed, 18, SMALL, size=10, tie_break="presses")
        answer = page.evaluate(ASK, ["solve", {"puzzle": flipkit.export(level, to="yaml"), "board": start}])
        assert answer["status"] == "optimal"
        assert not any(level.play(start, [level.switches[move] for move, _ in answer["runs"]]))


def test_a_visitor_goes_from_a_picture_to_the_answer(visit, host, folder):
    page = visit(at=host.address)
    shows(page, "#facts", "size 6x6")  # the puzzle that the site was built with
    lights = [[random.Random(row).getrandbits(6) >> column & 1 for column in range(6)] for row in range(6)]
    screenshot(np.array(lights), seed=GOLD_ON_SLATE).picture.save("shot.png")
    page.set_input_files("#picture-file", "shot.png")
    expect(page.locator("#framing")).to_be_visible()
    settle(page)
    click(page, "Use this board", "Solve")
    puzzle = flipkit.load("pilots", size=6)
    result = flipkit.solve(puzzle, *flipkit.read_boards(puzzle, "shot.png"))
    shows(page, "#verdict", flipkit.explain(result))
    assert marked(page) == [f"{row},{column}" for row, column in result.presses]
    assert flipkit.solve(flipkit.load(saved(page, folder))).presses == result.presses


def test_a_search_can_be_cancelled_and_holds_up_no_press(visit, host, site):
    page = visit("lights-out", "1", at=host.address, size="39")
    page.get_by_role("button", name="Solve", exact=True).click()
    click(page, "Cancel")
    shows(page, "#message", "Cancelled")
    click(page, "Practise")  # which looks for the par in the background, and would show it once that ended
    cell(page, "1,1").locator(".target").click(force=True)  # Playwright cannot tap in Firefox
    settle(page)
    assert board(page).count("0") == 3 and page.locator("#status").text_content() == "1 press"
    assert "the request was abandoned" in page.evaluate(ABANDON, f"{next(site.glob('solver-*')).name}/worker.js")


def test_a_puzzle_that_is_too_much_names_the_command(visit, host):
    page = visit("lights-out-lit", "1", at=host.address, size="46")
    click(page, "Solve")
    shows(page, "#advice", 'run "flipkit solve lit-only-lights-out-changed.yaml"')


def test_the_picker_needs_no_solver_and_a_failed_download_is_tried_again(visit, host):
    host.broken = "packages.zip"
    page = visit(at=f"{host.address}#puzzles")
    assert page.locator("#gallery button").count() == len(flipkit.bundled())
    click(page, "Lights Out")
    shows(page, "#message", "The solver could not be loaded (packages.zip gave error 503)")
    host.broken = ()
    click(page, "Lights Out")
    shows(page, "#facts", "size 5x5")


def test_a_stalled_download_can_be_tried_again(visit, host):
    host.stalled = "packages.zip"
    page = visit(at=f"{host.address}#puzzles")
    page.get_by_role("button", name="Lights Out", exact=True).click()
    shows(page, "#loading", "stalled")
    host.stalled = ()
    click(page, "Try again")
    shows(page, "#facts", "size 5x5")


def test_a_game_of_flip_keeps_its_lit_state(visit, host):
    builder, page = PuzzleBuilder(flipkit.load(FLIP), is_changed=False), visit(at=host.address)
    question = {"puzzle": builder.first_text}
    here, there = (
        actions.answer(actions.ACTIONS["describe"], builder, question),
        page.evaluate(ASK, ["describe", question]),
    )
    assert there["lattice"]["lit"] == 0 and there == json.loads(json.dumps(here))


def come_back(page, address):
    page.goto("about:blank")
    page.goto(address)
    settle(page)


def until_stored(page):
    expect(page.locator("#offline")).to_be_visible()


def test_after_one_visit_it_solves_offline(visit, host):
    host.caching = "no-store"
    page = visit(at=host.address)
    until_stored(page)
    assert host.sent < 30e6
    host.is_gone = True
    come_back(page, f"{host.address}index.html?from=wiki#puzzle=lights-out&board=1")
    click(page, "Solve")
    shows(page, "#verdict", "15 presses")
    click(page, "Puzzles")
    assert page.locator("#gallery button").count() == len(flipkit.bundled())


def test_a_page_that_stands_in_for_a_missing_file_is_not_stored(visit, host):
    host.caching, host.disguised = "no-store", "gallery.json"
    page = visit("lights-out", at=host.address)
    page.wait_for_timeout(3000)
    host.disguised = ()
    come_back(page, f"{host.address}#puzzles")
    until_stored(page)
    assert page.locator("#gallery button").count() == len(flipkit.bundled())


def upgrade(folder, draft):
    """Publish a version whose page opens with a puzzle that only its own solver has."""
    solver = shutil.copytree(next(folder.glob("solver-*")), draft / "solver-abc123")
    with zipfile.ZipFile(solver / "packages.zip", "a") as archive:
        archive.writestr("flipkit/puzzles/newer.yaml", "grid: 7")
    write_page(draft, solver, "newer")
    publish(draft, folder)
    os.utime(folder / "index.html", (later := (folder / "index.html").stat().st_mtime + 5, later))


def test_a_returning_visitor_gets_one_whole_version(visit, host, tmp_path):
    page = visit(at=host.address)
    until_stored(page)
    older = page.evaluate(STORED)
    upgrade(host.folder, tmp_path / "draft")
    host.broken = "packages.zip"  # so the upgrade is cut short
    come_back(page, host.address)
    shows(page, "#message", "could not be loaded")
    host.broken = ()
    for is_gone, size in (True, "6x6"), (False, "7x7"), (True, "7x7"):
        host.is_gone = is_gone
        come_back(page, host.address)
        shows(page, "#facts", f"size {size}")
        if not is_gone:
            until_stored(page)
    assert set(older) & set(page.evaluate(STORED)) == {host.address}


def test_a_phone_is_told_how_to_put_it_on_the_home_screen(site):
    (name,) = re.findall(r'rel="manifest" href="(.*?)"', (site / "index.html").read_text("utf-8"))
    manifest = json.loads((site / name).read_bytes())
    assert "Pilots" in manifest["name"] and manifest["display"] == "standalone"
    with Image.open(site / manifest["icons"][0]["src"]) as icon:
        assert manifest["icons"][0]["sizes"] == "{}x{}".format(*icon.size)
