"""Lessons, in a real browser. The tests play the game behind the page themselves."""

import numpy as np
from support.browsing import board, cell, choose, click, digits, fill, marked, paste, saved, shows, tap
from support.hidden_games import DIALS, SLIDERS, HiddenGame
from support.screenshots import png

import flipkit

CONFIRM = "It looks like this"


def height_of(page, name):
    return round(cell(page, name).locator(".target").bounding_box()["y"] + page.evaluate("scrollY"))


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
    click(page, "Next: teach the switches")
    shows(page, "#prompt", "move a one notch down")
    click(page, "It jammed")
    shows(page, "#status", "That one jammed. Now move b one notch up")
    paste(page, "5 3")
    click(page, CONFIRM)
    shows(page, "#prompt", "move a one notch up")
    click(page, "down", role="radio")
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


def test_a_dial_that_does_not_turn_itself_is_asked_its_way(visit, folder):
    page = visit(DIALS().untaught(), "1 0 2 2 0")
    click(page, "Next: teach the switches")
    click(page, "backward", role="radio")
    paste(page, "1 2 2 2 2")
    click(page, CONFIRM)
    assert dict(flipkit.load(saved(page, folder)).graph["a"]) == {"b": {"step": 1}, "e": {"step": 1}}


def test_a_switch_that_does_nothing_can_be_told_from_one_that_jams(visit):
    page = visit(SLIDERS().untaught(), "3 6 0 6 2")
    click(page, "Next: teach the switches", "No change")
    shows(page, "#status", "1 of 5 seen")


def test_new_states_in_mid_lesson_keep_no_step_of_the_old(visit, folder):
    page = visit(HiddenGame([[0] * 3] * 3, 3, [0] * 3).untaught(), symbols=["N", "E", "S"], goal=0)
    paste(page, "N N E")
    click(page, "Next: teach the switches")
    paste(page, "S N E")
    click(page, CONFIRM, "Goal", "All E", "Puzzle")
    fill(page, "States per light", "4")
    shows(page, "#message", "teach the switches again")
    puzzle = flipkit.load(saved(page, folder))
    assert (puzzle.locked, puzzle.goal, list(puzzle.start)) == ({*"abc"}, (1, 1, 1), [2, 0, 1])


def test_a_lesson_goes_on_from_the_last_press_by_any_way(visit):
    page = visit("switches: {a: [a], b: [b], c: []}\nlights: [a, b, c]\nlocked: [c]\n", "110")
    click(page, "Solve", "I did that", "Goal", "Teach")
    assert board(page) == "010"
    click(page, "Answer")
    assert marked(page) == ["b"]


def test_one_switch_of_a_finished_puzzle_is_corrected(visit, folder):
    page = visit("switches: {a: [a], b: [b]}\n", "10")
    click(page, "Teach")
    page.get_by_label("Switch to teach").select_option("b (seen)")
    paste(page, "01")
    click(page, CONFIRM)
    assert set(flipkit.load(saved(page, folder)).graph.edges) == {("a", "a"), ("b", "a"), ("b", "b")}


def test_a_taught_goal_is_large_enough_to_read(visit):
    page = visit("switches: {a: [a, e], b: [b, d], c: [c, a], d: [d], e: [e, a]}\ngoal: 1 0 1 1 0\n")
    assert page.locator("#target .outline").first.bounding_box()["width"] > 28
