"""A server on loopback, and a real browser."""

import json
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import pytest
from support.browsing import launched, settle


@pytest.fixture
def serve(start):
    return lambda *args: start("play", *args, "--no-browser").stdout.readline().strip()


@pytest.fixture(scope="session")
def address():
    """A server with no puzzle of its own. It keeps nothing, so the tests can share it."""
    command = [sys.executable, "-m", "flipkit", "play", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.kill()


@pytest.fixture(scope="module")
def browser():
    with launched("chromium") as browser:
        yield browser


@pytest.fixture(scope="module")
def phone(browser):
    """A window that stays open, since a new tab is much quicker. A new tab takes up no stored game."""
    with browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True) as window:
        window.new_page()
        yield window


@pytest.fixture
def visit(phone, address):
    """Open the page in a new tab. It must raise no error and ask no other host for anything."""
    page = phone.new_page()
    page.set_default_timeout(15_000)
    errors, hosts = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: hosts.add(urlsplit(request.url.removeprefix("blob:")).hostname))

    def visit(puzzle=None, board=None, at=address, **changes):
        fields = {"puzzle": puzzle, "board": board, "changes": changes and json.dumps(changes)}
        page.goto(at + (f"#{urlencode({key: each for key, each in fields.items() if each})}" if puzzle else ""))
        settle(page)
        return page

    yield visit
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert (errors, hosts) == ([], {"127.0.0.1"})
