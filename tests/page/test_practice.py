"""Practice, in a real browser at phone width."""

import pytest
from playwright.sync_api import expect
from support.browsing import board, cell, click, fill, marked, paste, reload, shows, tap


def practise(visit, *puzzle, **changes):
    page = visit(*puzzle, **changes)
    click(page, "Practise")
    return page


def test_hints_win_a_level_and_the_win_is_shown_only_while_it_holds(visit):
    page = practise(visit, "orbix")
    page.get_by_label("at par").fill("2")
    shows(page, "#pars", "Pars run from 1 to 12.")
    click(page, "New level")
    for words in "only the first of 2 presses", "the last press":
        click(page, "Hint")
        shows(page, "#status", words)
        (name,) = marked(page)
        tap(page, name)
    shows(page, "#status", "Solved at par!")
    page.go_back()
    shows(page, "#prompt", "match your game")
    page.go_forward()
    shows(page, "#status", "Solved at par!")
    tap(page, name)
    expect(page.locator("#status")).to_have_text("3 presses · par 2")
    click(page, "Undo")
    shows(page, "#status", "Solved at par!")


def test_practice_leaves_the_players_own_board_alone(visit):
    page = practise(visit, "geared-lock", "1 2 3 4")
    page.get_by_label("Backward", exact=True).check()
    tap(page, "a")
    assert board(page) == "0334"
    click(page, "Leave")
    assert board(page) == "1234"
    click(page, "Practise")
    expect(page.get_by_label("Backward", exact=True)).not_to_be_checked()


def test_the_preview_follows_shift(visit):
    page = practise(visit, "geared-lock", "1")
    cell(page, "a").hover()
    shows(page, "#preview", "a changes")
    page.keyboard.down("Shift")
    shows(page, "#preview", "a backward changes")


def test_pieces_are_put_down_by_hand_and_quotas_count_the_whole_game(visit):
    page = practise(visit, "grid: 1x3\npieces: {dot: x, pair: xx}\nquotas: [{each: piece, exactly: 1}]\n", "100")
    shows(page, "#notes", "Make exactly 1 press of each piece.")
    tap(page, "1,1")
    shows(page, "#status", "the rule of exactly 1 press of pair is 1 press short")
    expect(page.get_by_role("radio", name="dot")).to_be_disabled()
    tap(page, "1,2", "1,1")
    shows(page, "#message", "cannot be pressed: it would break the rule of exactly 1 press of pair.")
    click(page, "Undo", "Undo")
    click(page, "pair", role="radio")
    tap(page, "1,3")
    shows(page, "#message", "does not fit there")
    tap(page, "1,1")
    click(page, "Hint")
    assert marked(page) == ["1,2"]
    tap(page, "1,2")
    shows(page, "#status", "Solved at par!")


def test_conditions_and_avoided_boards_are_explained_and_kept(visit):
    page = practise(visit, "switches: {a: [a], b: [b]}\nwhen: {b: {a: 1}}\navoid: [0 1]\n", "1 1")
    shows(page, "#notes", "'b' can be pressed only while 'a' is 1.")
    tap(page, "a")
    shows(page, "#message", "cannot be pressed: it would bring up the avoided board '0 1'.")


@pytest.mark.parametrize("late", [{"json": {"board": [1] * 25}}, {"status": 500, "body": "Oops"}])
def test_the_last_request_wins(visit, late):
    page, held = practise(visit, "lights-out"), []
    page.route("**/api/level", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/level"):
        page.get_by_role("button", name="New level").click()
    page.get_by_label("at par").fill("5")
    click(page, "New level")
    held[0].fulfill(**late)
    shows(page, "#status", "par 5")
    expect(page.locator("#message")).to_be_hidden()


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
def test_a_lock_refuses_what_cannot_be_pressed_and_opens_by_hints(visit, puzzle, changes, start, refused, why, win):
    page = practise(visit, puzzle, start, **changes)
    tap(page, refused)
    shows(page, "#message", why)
    shows(page, "#status", "par")
    while page.get_by_role("button", name="Hint").count():
        click(page, "Hint")
        tap(page, *marked(page))
    shows(page, "#status", win)


def test_a_hint_on_a_zoomed_board_is_brought_into_view(visit):
    page = practise(visit, "grid: 20\ntoggles: self", "/".join(["0" * 20] * 19 + ["0" * 19 + "1"]))
    click(page, *["Zoom in"] * 4, "Hint")
    expect(page.locator("#board .ring")).to_be_in_viewport(ratio=1)


def test_a_puzzle_with_a_vast_table_of_boards_gives_a_level(visit):
    page = practise(
        visit,
        "lights-out-lit",
    )
    assert "1" in board(page)


def test_the_par_outlasts_a_reload(visit):
    page = practise(visit, "lights-out")
    fill(page, "at par", "4")
    reload(page)
    click(page, "New level")
    expect(page.get_by_label("at par")).to_have_value("4")
    shows(page, "#status", "par 4")


def test_a_paste_leaves_practice_alone(visit):
    page = practise(visit, "grid: 2", "10/00")
    paste(page, "11/11")
    shows(page, "#message", "first choose Leave")
    assert board(page) == "1000"


def test_tiles_are_shown_and_requirements_count_the_whole_game(visit):
    text = "shape: oxo\ntiles: {o: self, x: row}\nrequire:\n  - not ('1,1' and '1,3')\n"
    page = practise(visit, text, "101")
    assert page.locator("#board .tile").all_text_contents() == ["o", "x", "o"]
    shows(page, "#notes", "Tile x changes its whole row.")
    tap(page, "1,1", "1,3")
    shows(page, "#status", "The lights are right, but the presses break the requirement not ('1,1' and '1,3')")
    page = practise(visit, "switches: {a: [x], b: [x]}\nstates: 3\nrequire: [a <= b]\n", "1")
    tap(page, "a")
    click(page, "Hint")
    assert marked(page) == ["b"]
