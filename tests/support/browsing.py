"""What a player does on the page, and sees there."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Each browser's commands, and how to start it. Playwright drives an ordinary Firefox only through that channel.
BROWSERS = {
    "chromium": (["chromium", "chromium-browser", "google-chrome"], {"args": QUIET}),
    "firefox": (["firefox", "firefox-esr"], {"channel": "moz-firefox"}),
}
expect.set_options(timeout=30_000)  # long enough that a busy machine fails no test


@contextmanager
def launched(name):
    commands, options = BROWSERS[name]
    if not (path := next(filter(None, map(shutil.which, commands)), None)):
        assert not os.environ.get("CI"), f"CI must run the tests in {name}"
        pytest.skip(f"no {name} on PATH, so the page is not tested in it")
    with sync_playwright() as playwright, getattr(playwright, name).launch(executable_path=path, **options) as browser:
        yield browser


def settle(page):
    """Playwright's own waits poll slowly."""
    page.evaluate("async () => { while (document.body.ariaBusy === 'true') await new Promise(go => setTimeout(go)) }")


def click(page, *names, role="button"):
    for name in names:
        page.get_by_role(role, name=name, exact=True).click()
        settle(page)


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")
    settle(page)


def cell(page, name):
    return page.locator(f'#board .node[data-name="{name}"]')


def tap(page, *names):
    for name in names:
        cell(page, name).evaluate("node => node.scrollIntoView({block: 'center'})")
        cell(page, name).locator(".target").tap(force=True)
    settle(page)


def marked(page, mark="ring"):
    return page.locator(f"#board .node:has(.{mark})").evaluate_all("nodes => nodes.map(node => node.dataset.name)")


def board(page):
    return "".join(page.locator("#board .symbol").all_text_contents())


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)


def paste(page, text):
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        text,
    )
    settle(page)


def saved(page, folder):
    with page.expect_download() as download:
        click(page, "Save as a file")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def reload(page):
    page.reload()
    settle(page)


def double_click(page, target, pause=False):
    """Two clicks on one spot, whatever has come to lie there. With a pause, the first has had its effect."""
    target.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        if pause or count == 2:
            settle(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, data):
    page.locator("#picture-file").set_input_files({"name": "b.png", "mimeType": "image/png", "buffer": data})
    settle(page)


def digits(states):
    return "".join(map(str, states.flat))
