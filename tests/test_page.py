"""The page in a real browser, and the server's guards, against a server that the test starts on loopback."""

import json
import os
import shutil
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def serve(start):
    return lambda *args: start("play", *args, "--no-browser").stdout.readline().strip()


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        assert not os.environ.get("CI"), "CI must run the browser tests"
        pytest.skip("no Chromium on PATH, so the page is not tested in a browser")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER, args=QUIET) as browser:
        yield browser


@pytest.fixture
def visit(browser, serve):
    """Open the page at phone width. It must raise no error and ask no other host for anything."""
    page = browser.new_page(viewport={"width": 360, "height": 700})
    errors, hosts = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))

    def visit(*args):
        page.goto(serve(*args))
        settle(page)
        return page

    yield visit
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert (errors, hosts) == ([], {"127.0.0.1"})


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false", timeout=30_000)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def cell(page, name):
    return page.locator(f'.node[data-name="{name}"]')


def marked(page, kind="marked"):
    return [node.get_attribute("data-name") for node in page.locator(f".node.{kind}").all()]


@pytest.mark.parametrize("name", ["lights-out", "arrow-hex", "orbix", "clocks", "lights-out-cube", "flip-game"])
def test_play_a_level_to_the_win_by_hints(visit, name):
    page = visit(name)
    page.get_by_label("at par").fill("3")
    click(page, "New level")
    expect(page.locator("#score")).to_have_text("0 presses · par 3")
    for _ in range(3):
        click(page, "Hint")
        page.locator(".node.marked").click()
    expect(page.get_by_role("status")).to_have_text("Solved at par!")


def test_click_in_the_pilots_sample_and_get_its_six_presses(visit):
    page = visit("pilots")
    click(page, "Clear")
    cell(page, "1,2").click()
    cell(page, "4,2").click()
    click(page, "Solve")
    assert marked(page) == ["1,1", "1,3", "1,4", "4,1", "4,3", "4,4"]
    click(page, "Copy the board")
    expect(page.get_by_label("Board text")).to_have_value("-+--\n----\n----\n-+--")


def test_pasted_text_gives_a_certificate_or_a_clear_error(visit):
    page = visit("lights-out")
    page.get_by_label("Board text").fill("10000\n00000\n00q00")
    click(page, "Use this text")
    expect(page.get_by_role("status")).to_contain_text("line 3: 'q'")
    page.get_by_label("Board text").fill("10000/00000/00000/00000/00000")
    click(page, "Use this text")
    click(page, "Hint")
    expect(page.get_by_role("status")).to_contain_text("but an odd number must change")
    assert "1,1" in marked(page, "weighted") and len(marked(page, "weighted")) in (12, 16)


def test_keyboard_undo_and_reset(visit, folder):
    (folder / "p.yaml").write_text("grid: 3\nstart: 010/111/010\nlocked: [1 1]")
    page = visit("p.yaml")
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("1,1 is locked.")
    for key in "ArrowDown", "ArrowRight", "Space":
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Solved at par!")
    for key in "Enter", "Enter":
        page.keyboard.press(key)
    click(page, "Undo")
    expect(page.locator("#score")).to_have_text("2 presses · par 1")
    click(page, "Reset")
    expect(page.locator("#score")).to_have_text("0 presses · par 1")
    expect(cell(page, "2,2")).to_have_attribute("aria-label", "2,2, is 1")


@pytest.mark.parametrize(
    "lock",
    [
        ("sliders", "6 5 6 0", "a", "a jams: a light is at its end.", 15, "Solved at par!"),
        ("lights-out-lit --size 3", "110/001/010", "3,3", "3,3 is not lit.", 9, "Solved at par!"),
        ("geared-lock", "1 2 3 10", None, None, 9, "Solved at par!"),
        (
            "berlekamp --size 3x4",
            "1100/0110/1011",
            "1,1",
            "1,1 is a light, not a switch.",
            2,
            "As close as can be at par!",
        ),
    ],
    ids=lambda lock: lock[0],
)
def test_a_lock_refuses_what_cannot_be_pressed_and_opens_by_its_rings(visit, lock):
    puzzle, board, refused, why, presses, verdict = lock
    page = visit(*puzzle.split())
    page.get_by_label("Board text").fill(board)
    click(page, "Use this text")
    if refused:
        cell(page, refused).press("Enter")
        expect(page.get_by_role("status")).to_have_text(why)
    click(page, "Solve")
    for _ in range(presses):
        ringed = page.locator(".node.marked").first
        ringed.click(modifiers=["Shift"] if "to press -" in ringed.get_attribute("aria-label") else [])
    expect(page.get_by_role("status")).to_have_text(verdict)


def test_names_stay_text(visit, folder):
    (folder / "p.yaml").write_text('name: <img src=x>\nswitches: {"<b>s</b>": ["<i>"]}\nstart: 1')
    page = visit("p.yaml")
    click(page, "Hint")
    expect(page.get_by_role("heading")).to_have_text("<img src=x>")
    expect(page.get_by_role("status")).to_contain_text("Press <b>s</b>")
    assert page.locator("img, b, i").count() == 0


def test_the_server_refuses_what_the_page_would_not_send(serve):
    address = urlsplit(serve("pilots"))

    def status(path, body=None, **headers):
        connection = HTTPConnection(address.hostname, address.port, timeout=30)
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"} | headers)
        with connection.getresponse() as response:
            connection.close()
            return response.status

    assert address.hostname == "127.0.0.1"
    assert [status("/"), status("/solve", json.dumps([0] * 16))] == [200, 200]
    assert status("/", Host="elsewhere.example") == 400
    assert status("/solve", "0" * (2**18 + 1)) == 413
    assert status("/solve", "1", **{"Content-Type": "text/plain"}) == 415
    assert [status("/solve", body) for body in ("{", "[" * 9999, "[7]", '{"a": []}', "null")] == [
        400,
        400,
        422,
        422,
        422,
    ]
    assert [status(path) for path in ("/server.py", "/../pyproject.toml")] == [404, 404]


def test_without_the_extra_play_says_how_to_install_it(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "flipkit.page.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    done = run("play", "pilots")
    assert (done.exit_code, "pip install '.[play]'" in done.stderr) == (2, True)
