"""Boards from pictures, in a real browser at phone width."""

import base64

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from support import screenshots
from support.browsing import board, button, choose, click, digits, double_click, marked, reload, settle, shows, tap
from support.screenshots import GOLD_ON_SLATE, png, screenshot

MIXED = np.random.default_rng(1).integers(0, 2, (5, 5))
TO_SCREEN = "(svg, at) => { const {x, y} = new DOMPoint(...at).matrixTransform(svg.getScreenCTM()); return [x, y] }"


def labels(page):
    return "".join(page.locator("#frame text").all_text_contents())


def tap_label(page, cell):
    page.locator("#frame text").nth(int(cell)).click(force=True)
    settle(page)


def drag(page, corners):
    for name, place in zip(["top left", "top right", "bottom right", "bottom left"], corners, strict=True):
        button(page, f"Move {name} corner").hover()
        page.mouse.down()
        page.mouse.move(*page.locator("#frame").evaluate(TO_SCREEN, list(map(float, place))), steps=5)
        page.mouse.up()
        settle(page)


def in_colours(states, *colours):
    def style(pen, box, state, _):
        screenshots.tiles(pen, box, state, colours[state])

    return png(screenshot(states, style, GOLD_ON_SLATE).picture)


def test_a_dropped_picture_is_checked_and_then_carries_the_answer(visit):
    states = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 0]])
    page = visit("grid: 3")
    page.evaluate(
        """data => {
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(data), letter => letter.charCodeAt());
            dataTransfer.items.add(new File([bytes], "b.png", {type: "image/png"}));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        base64.b64encode(png(1 - states)).decode(),
    )
    settle(page)
    assert labels(page) == digits(1 - states)
    shows(page, "#framing-prompt", "must end in has to be 0")
    click(page, "Swap the colours", "Use this board", "Solve")
    assert (marked(page), page.locator("#board image").count()) == (["1,1"], 1)
    click(page, "I did that")
    covers = page.locator("#board .target").evaluate_all("cells => cells.map(cell => getComputedStyle(cell).fill)")
    assert [cover == "rgb(255, 208, 64)" for cover in covers] == list(states.flat)


def test_the_grid_is_dragged_to_where_the_board_is(visit):
    states = np.random.default_rng(1).integers(0, 2, (5, 5))
    left, top, right, bottom = screenshot(states, seed=GOLD_ON_SLATE).box
    page = visit("grid: 3")
    choose(page, png(states))
    shows(page, "#framing-warning", "seems larger than the puzzle's 3x3")
    right, bottom = left + 0.6 * (right - left), top + 0.6 * (bottom - top)
    drag(page, [(left, top), (right, top), (right, bottom), (left, bottom)])
    click(page, "Use this board")
    assert board(page) == digits(states[:3, :3])


def test_what_is_no_picture_is_refused(visit):
    page = visit("lights-out")
    choose(page, b"not a picture")
    shows(page, "#message", "no picture that this browser can open")
    expect(page.locator("#framing")).to_be_hidden()


def test_the_player_is_asked_which_cells_are_lit(visit):
    page = visit("lights-out")
    choose(page, in_colours(MIXED, "#e0e0e0", "#3080e0"))
    click(page, "Use this board")
    shows(page, "#framing", "First tap")
    shows(page, "#framing-prompt", "tap a lit cell")
    double_click(page, page.locator("#frame text").nth(int(MIXED.argmax())), pause=True)
    double_click(page, button(page, "Use this board"), pause=True)
    assert board(page) == digits(MIXED)
    shows(page, "#prompt", "match your game")


def test_more_states_are_asked_for_in_turn_and_one_may_be_absent(visit):
    page = visit("lights-out-2000")
    choose(page, in_colours(MIXED, "#d03030", "#202830"))
    tap_label(page, MIXED.argmax())
    shows(page, "#framing-prompt", "a cell that is 1")
    click(page, "There is none")
    assert labels(page) == digits(2 - 2 * MIXED)


def test_a_picture_with_its_colours_and_mends_lasts_and_can_be_changed(visit):
    page, wanted = visit("lights-out"), MIXED.copy()
    choose(page, png(MIXED))
    tap_label(page, 12)
    reload(page)
    click(page, "Use this board")
    tap(page, "1,2")
    wanted[[2, 0], [2, 1]] ^= 1
    reload(page)
    assert (board(page), page.locator("#board image").count()) == (digits(wanted), 1)
    click(page, "Adjust the picture", "Swap the colours")
    button(page, "Move the grid").press("ArrowRight")
    settle(page)
    click(page, "Use this board")
    assert board(page) == digits(1 - wanted)


def test_colours_that_are_swapped_late_keep_the_presses_made(visit):
    page = visit("grid: 3\ntoggles: self")
    choose(page, png(np.eye(3, dtype=int)))
    click(page, "Use this board", "Solve", "I did that", "Board", "Adjust the picture", "Swap the colours")
    click(page, "Use this board")
    assert board(page) == "111101110"


def test_a_picture_with_no_board_gives_none(visit):
    page = visit("lights-out", "1")
    choose(page, png(Image.new("RGB", (400, 900))))
    expect(page.locator("#framing-warning")).to_be_in_viewport(ratio=1)
    expect(button(page, "Use this board")).to_be_in_viewport(ratio=1)
    click(page, "Use this board")
    button(page, "Move the grid").press("ArrowRight")
    settle(page)
    click(page, "Use this board", "Cancel")
    assert board(page) == "1" * 25


def test_the_corners_follow_a_photograph_at_an_angle(visit):
    picture, corners = screenshots.tilted(screenshot(MIXED, seed=GOLD_ON_SLATE))
    page = visit("lights-out")
    choose(page, png(picture))
    click(page, *["Zoom out"] * 3)
    drag(page, corners)
    assert labels(page) == digits(MIXED)


def test_a_small_board_is_zoomed_to_and_its_handles_fit_a_finger(visit):
    picture = Image.new("RGB", (1600, 1000), "#607080")
    picture.paste(screenshot(MIXED, seed=GOLD_ON_SLATE).picture, (900, 100))
    page = visit("lights-out")
    choose(page, png(picture))
    widths = []
    for _ in range(2):
        widths.append(button(page, "Move the grid").bounding_box()["width"])
        assert button(page, "Move top left corner").bounding_box()["width"] >= 44
        click(page, "Zoom out")
    assert widths[0] > 240 > widths[1]
