"""The page keeps one history of the player's game, through double clicks, reloads and changes of step."""

import random
import re

import pytest
from playwright.sync_api import expect
from support.browsing import board, button, cell, click, double_click, fill, marked, paste, reload, settle, shows, tap
from support.hidden_games import DIALS, HALF_TURN, SLIDERS, HiddenGame, random_game

PILOTS = "-+--/----/----/-+--"
REQUEST = re.compile(r"(?:Now|Step \d+ of \d+:) (?:press|move) (\w)([^.]*)")


class Player:
    """Does what the page says in a hidden game, with clumsy fingers."""

    def __init__(self, page, game, rng):
        self.page, self.game, self.rng = page, game, rng

    def click(self, name):
        if self.rng.random() < 0.6:
            double_click(self.page, button(self.page, name), pause=self.rng.random() < 0.5)
        else:
            click(self.page, name)
        if self.rng.random() < 0.3:
            reload(self.page)

    def look_around(self):
        here = self.page.locator("#path [aria-current=step]").inner_text()
        click(self.page, self.rng.choice(["Puzzle", "Goal", "Board"]), here)

    def obey(self):
        name, rest = REQUEST.search(self.page.locator("#status").inner_text()).groups()
        switch, before = self.game.names.index(name), self.game.board
        move = ~switch if re.search("backward|down", rest) else switch
        if button(self.page, "I did that").count():
            times = int(often[1]) if (often := re.search(r"(\d+) times", rest)) else 1
            assert all(self.game.press(move) for _ in range(times))
            self.click("I did that")
        elif not self.game.press(move):
            self.click("It jammed")
        elif self.game.board == before:
            self.click("No change")
        else:
            paste(self.page, " ".join(map(str, self.game.board)))
            self.click("It looks like this")


def game_at_random(seed):
    rng = random.Random(seed)
    return next(game for game in iter(lambda: random_game(rng), None) if not game.has_dead_ends())


@pytest.mark.parametrize("seed", range(6))
def test_a_clumsy_player_who_obeys_the_prompts_wins(visit, seed):
    game = (DIALS, HALF_TURN, SLIDERS)[seed]() if seed < 3 else game_at_random(seed)
    page = visit(game.untaught(), " ".join(map(str, game.start)))
    player = Player(page, game, random.Random(seed))
    player.click("Next: teach the switches")
    for _ in range(100):
        assert board(page) == "".join(map(str, game.board))
        if not REQUEST.search(page.locator("#status").inner_text()):
            break
        if player.rng.random() < 0.2:
            player.look_around()
        player.obey()
    assert game.is_solved()


def test_a_detour_makes_room_for_a_switch_that_jams(visit):
    game = HiddenGame([[1, 0], [1, 1]], 7, [5, 0], goal=3, stops=True)
    page = visit(game.untaught(), "5 0")
    player = Player(page, game, random.Random(0))
    click(page, "Next: teach the switches")
    for _ in range(3):
        player.obey()
    shows(page, "#prompt", "needs room. In your game, move a down")
    assert marked(page) == ["a"]
    player.obey()
    shows(page, "#status", "Now move b one notch up")


@pytest.mark.parametrize("pause", [False, True])
def test_a_double_click_counts_once(visit, pause):
    for start, names in ("1" * 25, ["Solve"]), ("0" + "1" * 24, ["Solve", "Get closest"]):
        page = visit("lights-out", start)
        for name in names:
            double_click(page, button(page, name), pause)
        assert board(page) == start and marked(page)
    page = visit("grid: 1x3\ntoggles: self\nstates: 4", "111")
    click(page, "Solve")
    for target, after in [
        (cell(page, "1,3").locator(".target"), "112"),
        (button(page, "I did that"), "012"),
        (page.locator("#steps label").nth(1), "002"),
        (button(page, "Undo"), "012"),
    ]:
        double_click(page, target, pause)
        assert board(page) == after


def test_a_double_tap_counts_once(visit):
    page = visit("pilots", PILOTS)
    box = button(page, "Solve").bounding_box()
    # A double tap's events bear the times at which the finger came down, however late a busy machine delivers them.
    session, now = page.context.new_cdp_session(page), page.evaluate("Date.now() / 1000")
    for delay in 0, 0.2:
        for kind, points in ("touchStart", [{"x": box["x"] + 99, "y": box["y"] + 20}]), ("touchEnd", []):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + delay})
        shows(page, "#verdict", "6 presses")
        settle(page)
    assert len(marked(page)) == 6


def test_part_way_the_step_board_shows_the_game_and_keeps_the_ticks(visit):
    page = visit("pilots", PILOTS)
    click(page, "Solve", "I did that", "I did that")
    part_way = board(page)
    click(page, "Board")
    assert board(page) == part_way
    click(page, "Back to the answer")
    shows(page, "#status", "Step 3 of 6")
    click(page, "Board", "Clear", "Solve", "Undo", "Undo", "Answer")
    shows(page, "#status", "Step 3 of 6")


def test_a_piece_that_is_down_stays_used_when_the_board_is_mended(visit):
    page = visit("grid: 1x3\npieces: {pair: xx, dot: x}\nquotas: [{each: piece, exactly: 1}]\n", "100")
    click(page, "Solve", "I did that", "Board")
    tap(page, "1,2", "1,3")
    shows(page, "#status", "1 press so far will count as used")
    click(page, "Solve")
    shows(page, "#status", "Step 1 of 1: put down dot")


@pytest.mark.parametrize("failing", ["**/api/*", "**/*"])
def test_a_reload_while_the_server_is_down_loses_nothing(visit, failing):
    page = visit("pilots", PILOTS)
    click(page, "Solve", "I did that")
    page.route(failing, lambda route: route.fulfill(status=503, body="Down"))
    reload(page)
    page.unroute(failing)
    reload(page)
    shows(page, "#status", "Step 2 of 6")


def test_a_paste_in_the_step_goal_is_the_goal(visit):
    page = visit("grid: 2", "10/00")
    click(page, "Goal")
    paste(page, "1?\n01")
    shows(page, "#message", "now the goal")
    assert board(page) == "1?01"
    click(page, "Puzzle")
    fill(page, "Size", "2")
    assert (board(page), page.locator("#target .symbol").all_text_contents()) == ("1000", [*"1?01"])


def test_a_mistyped_paste_can_be_mended(visit):
    page = visit("grid: 2")
    paste(page, "10\n0q")
    shows(page, "#typing", "line 2")
    expect(page.get_by_label("Board text")).to_have_value("10\n0q")


def test_a_message_covers_no_button_and_no_frame_meets_another(visit):
    page = visit("grid: 3\ntoggles: self", "110/000/000")
    click(page, "Solve")
    tap(page, "3,3")
    shows(page, "#message", "not ringed")
    message, undo = page.locator("#notices").bounding_box(), button(page, "Undo").bounding_box()
    assert page.locator("#board").bounding_box()["y"] < message["y"] <= undo["y"] - message["height"]
    first, second = page.locator("#board .node:has(.ring) .outline").evaluate_all(
        "frames => frames.map(frame => frame.getBoundingClientRect())"
    )
    assert second["left"] - first["right"] >= 0.13 * first["width"]  # the width of a frame's line
