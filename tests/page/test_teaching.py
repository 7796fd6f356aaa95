"""Teaching by observation, and boards from pictures. The tests play the game behind the page themselves."""

import base64
import io

import numpy as np
from playwright.sync_api import expect
from support.browsing import board, cell, click, fill, marked, paste, saved, settle, shows, tap
from support.screenshots import GOLD_ON_SLATE, screenshot

import flipkit

CONFIRM = "It looks like this"


def png(states):
    screenshot(states, seed=GOLD_ON_SLATE).picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def choose(page, data):
    page.locator("#picture-file").set_input_files({"name": "b.png", "mimeType": "image/png", "buffer": data})
    settle(page)


def labels(page):
    return "".join(page.locator("#frame text").all_text_contents())


def height_of(page, name):
    return round(cell(page, name).locator(".target").bounding_box()["y"] + page.evaluate("scrollY"))


def digits(states):
    return "".join(map(str, states.flat))


def test_a_light_box_opens_from_pictures_before_all_its_buttons_are_seen(visit, folder):
    buttons = np.random.default_rng(0).integers(0, 2, (8, 5, 5))
    lights = 1 ^ buttons[0] ^ buttons[3]
    page = visit()
    click(page, "RuneScape's light box")
    fill(page, "Name", "Clue 7")
    click(page, "Next: the goal", "Next: your board")
    choose(page, png(lights))
    click(page, "Use this board", "Next: teach the switches")
    for button in range(4):
        shows(page, "#prompt", f"press button {'ABCD'[button]} once")
        lights ^= buttons[button]
        choose(page, png(lights))
        click(page, "Use this board", CONFIRM)
    shows(page, "#verdict", "only the 4 switches seen so far, of 8")
    assert marked(page) == ["B", "C"]
    puzzle = flipkit.load(saved(page, folder))
    assert (puzzle.name, puzzle.locked, list(puzzle.start)) == ("Clue 7", {*"EFGH"}, list(lights.flat))
    click(page, "I did that", "Teach more")
    shows(page, "#prompt", "press button E once")
    assert board(page) == digits(lights ^ buttons[1])


def test_statues_are_taught_by_clicks_and_the_row_stays_put(visit, folder):
    page = visit()
    click(page, "Teach my game")
    fill(page, "Lights in a row", "3")
    fill(page, "States per light", "4")
    click(page, "Next: the goal", "All 1", "Next: your board", "Next: teach the switches", CONFIRM)
    shows(page, "#message", "First click the lights that changed")
    place = height_of(page, "b")
    tap(page, "a", "c", "c", "c")
    click(page, "Answer")
    shows(page, "#message", "not learnt yet")
    click(page, CONFIRM)
    shows(page, "#status", "1 of 3 seen")
    assert height_of(page, "b") == place
    tap(page, "b")
    click(page, CONFIRM)
    tap(page, "c")
    click(page, CONFIRM)
    assert marked(page) == ["c"]
    steps = {("a", "a", 1), ("a", "c", -1), ("b", "b", 1), ("c", "c", 1)}
    assert set(flipkit.load(saved(page, folder)).graph.edges(data="step")) == steps


def test_a_jammed_slider_waits_and_a_press_down_is_a_backward_one(visit, folder):
    page = visit("sliders", "6 3 3 3")
    click(page, "Puzzle")
    fill(page, "Lights in a row", "2")
    paste(page, "6 2")
    click(page, "Next: teach the switches", "It jammed")
    shows(page, "#status", "Try the other way. Now move a")
    click(page, "It jammed")
    shows(page, "#prompt", "move b one notch, up or down")
    paste(page, "5 3")
    click(page, CONFIRM)
    shows(page, "#prompt", "move a one notch")
    click(page, "It jammed", "It jammed")
    shows(page, "#status", "until the board moves on. Now move b")
    page.get_by_label("Switch to teach").select_option("a")
    paste(page, "4 3")
    click(page, CONFIRM)
    shows(page, "#status", "move a down, so that it shows 3")
    assert set(flipkit.load(saved(page, folder)).graph.edges(data="step")) == {
        ("a", "a", 1),
        ("b", "a", -1),
        ("b", "b", 1),
    }


def test_a_bundled_puzzle_is_taught_anew_and_a_saved_lesson_goes_on(visit, folder):
    page = visit("rotating-cubes", "1 2 3 0 0")
    click(page, "Puzzle", "Teach mine", "Teach", "No change")
    path = saved(page, folder)
    click(page, "Puzzles")
    page.locator("#file").set_input_files(path)
    click(page, "Solve")
    shows(page, "#prompt", "press b once")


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
    shows(page, "#framing-prompt", "seems larger than the puzzle's 3x3")
    corners = {"top left": (left, top), "bottom right": (left + 0.6 * (right - left), top + 0.6 * (bottom - top))}
    to_screen = (
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [at.x, at.y] }"
    )
    for name, place in corners.items():
        page.get_by_role("button", name=f"Move {name} corner").hover()
        page.mouse.down()
        page.mouse.move(*page.locator("#frame").evaluate(to_screen, place), steps=5)
        page.mouse.up()
        settle(page)
    click(page, "Use this board")
    assert board(page) == digits(states[:3, :3])


def test_what_is_no_picture_is_refused(visit):
    page = visit("lights-out")
    choose(page, b"not a picture")
    shows(page, "#message", "no picture that this browser can open")
    expect(page.locator("#framing")).to_be_hidden()
