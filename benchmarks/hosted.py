"""Build the site, serve it on loopback, and time first visits to it in Chromium."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

from playwright.sync_api import Page, sync_playwright

VISITS = 5


def show_picker(page: Page, address: str) -> None:
    page.goto(address)
    page.locator("#gallery button").first.wait_for()


def solve(page: Page, address: str, link: str) -> None:
    page.goto(f"{address}#{link}")
    page.get_by_role("button", name="Solve", exact=True).click()
    page.locator("#verdict", has_text="proved cheapest").wait_for()


ERRANDS = {
    "the picker": show_picker,
    "the answer to the 4x4 puzzle": partial(solve, link="puzzle=pilots&board=-%2B--/----/----/-%2B--"),
    "the answer to 30x30 Lights Out, all on": partial(solve, link='puzzle=lights-out&changes={"size":30}&board=1'),
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def first_visit(errand: str, address: str) -> float:
    """Each visit has a new browser, so nothing is cached."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page()
        began = time.perf_counter()
        ERRANDS[errand](page, address)
        return time.perf_counter() - began


def site_table(folder: Path) -> str:
    site = folder / "site"
    subprocess.run([sys.executable, "-m", "flipkit", "site", site], check=True)
    megabytes = sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) / 1e6
    lines = [f"The whole folder has {megabytes:.1f} MB.", "", "| from a first visit to | seconds |", "|---|--:|"]
    with served(site) as address:
        for errand in ERRANDS:
            lines.append(f"| {errand} | {median(first_visit(errand, address) for _ in range(VISITS)):.1f} |")
            print(lines[-1], flush=True)
    return "\n".join(lines)
