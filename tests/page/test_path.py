"""The path from a puzzle to its answer, in a real browser at phone width."""

import pytest
from playwright.sync_api import expect
from support.browsing import board, cell, click, fill, marked, paste, saved, settle, shows, tap
from support.released import recorded

import flipkit

PILOTS = "-+--/----/----/-+--"


def test_from_the_picker_to_the_pilots_six_presses(visit):
    page = visit()
    expect(page.locator("#gallery svg")).to_have_count(len(flipkit.bundled()))
    shows(page, "#gallery", "Genshin Impact")
    click(page, "The Pilots Brothers' refrigerator", "Next: the goal", "Next: your board")
    tap(page, "1,2", "4,2")
    click(page, "Solve")
    assert marked(page) == ["1,1", "1,3", "1,4", "4,1", "4,3", "4,4"]
    click(page, "Press 4,4", "Press 1,3", "Press 4,4", role="checkbox")
    tap(page, "4,1", "2,2")
    shows(page, "#message", "2,2 is not ringed")
    assert marked(page) == ["1,1", "1,4", "4,3", "4,4"]
    click(page, "Undo", "Show the working")
    shows(page, "#working", "An equation for each light")
    click(page, *["I did that"] * 5)
    page.go_back()
    expect(page.locator("#gallery")).to_be_visible()
    page.go_forward()
    shows(page, "#status", "should now be solved")
    assert board(page) == "-" * 16


@pytest.mark.parametrize("name", flipkit.bundled())
def test_every_bundled_puzzle_is_solved_by_its_rings_with_all_on_the_screen(visit, name):
    puzzle = flipkit.load(name)
    (level,) = flipkit.generate(puzzle, par=(1, 6) if name == "shapeshifter" else 2, seed=0)
    flipkit.solve(puzzle, level)  # a first compile happens here, and not within the page's time limit
    page = visit(name, str(level))
    click(page, "Solve")
    while "last press" not in page.locator("#status").inner_text():
        for selector in "#board", "#status":
            expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
        box = page.locator("#board").bounding_box()
        assert box["y"] + box["height"] <= page.locator("#bar").bounding_box()["y"]
        page.locator("#board .node:has(.ring)").first.press("Enter")
        settle(page)
    states = [puzzle.symbols.index(symbol) for symbol in page.locator("#board .symbol").all_text_contents()]
    assert flipkit.solve(puzzle.replace(quotas=None, require=None), states).cost == 0


def test_a_click_in_the_first_step_only_shows_what_a_switch_changes(visit):
    page = visit("lights-out-cube")
    click(page, "Puzzle")
    cell(page, "U,1,1").hover()
    shows(page, "#preview", "U,1,1 changes")
    assert marked(page, "change") == ["U,1,1", "U,1,2", "U,2,1", "L,1,1", "B,1,3"]
    cell(page, "U,1,1").press("ArrowRight")
    shows(page, "#preview", "U,1,2 changes")
    page = visit("clocks")
    click(page, "Puzzle")
    tap(page, "4")
    shows(page, "#preview", "4 changes")
    assert (marked(page, "change"), board(page)) == (["1,1", "2,1", "3,1"], "0" * 9)


def test_controls_change_the_puzzle_and_its_address_restores_it(visit):
    page = visit("lights-out")
    click(page, "Puzzle")
    fill(page, "Size", "2x3")
    page.get_by_label("A press changes").focus()
    for rule in "only its neighbours", "only itself", "eight around it", "diagonal", "whole row and column":
        page.keyboard.press("ArrowDown")
        shows(page, "#facts", rule)
    click(page, "Next: the goal")
    tap(page, "2,3", "2,3")
    click(page, "Next: your board")
    tap(page, "1,1")
    other = page.context.browser.new_page()
    other.goto(page.url)
    shows(other, "#facts", "its whole row and column")
    shows(other, "#name", "Lights Out, changed")
    assert (board(other), other.locator("#target .symbol").all_text_contents()) == ("100000", [*"00000?"])
    other.close()


def test_a_mistyped_size_is_not_passed_over(visit):
    page = visit("lights-out")
    click(page, "Puzzle")
    fill(page, "Size", "4y4")
    for way_out in "Next: the goal", "Answer", "Practise", "Save as a file":
        click(page, way_out)
        shows(page, "#message", "not '4y4'")
    fill(page, "Size", "4x4")
    click(page, "Next: the goal")
    shows(page, "#prompt", "when it is solved")


def test_a_board_that_no_longer_fits_is_cleared_with_a_word(visit):
    page = visit("lights-out-2000", "2")
    click(page, "Puzzle")
    fill(page, "States per light", "2")
    shows(page, "#message", "no longer fits")
    click(page, "Undo")
    assert (board(page), page.get_by_label("States per light").input_value()) == ("2" * 25, "3")


def test_the_goal_that_is_shown_is_the_one_that_is_solved(visit):
    page = visit("rotating-cubes", "1 1 1 1 1")
    click(page, "Goal")
    assert board(page) == "====="
    tap(page, "a", "b")
    assert board(page) == "11000"
    click(page, "Answer")
    while marked(page):
        click(page, "I did that")
    assert board(page) == "11000"
    click(page, "Goal", "All the same", "Answer")
    assert board(page) == "11000" and marked(page)


@pytest.mark.parametrize(
    ("name", "last"), [("rotating-cubes", {"f": 1, "g": 1}), ("geared-lock", {"f": -1, "g": 1}), ("sliders", {})]
)
def test_a_row_takes_another_number_of_lights(visit, folder, name, last):
    page = visit(name)
    click(page, "Puzzle")
    fill(page, "Lights in a row", "7")
    puzzle = flipkit.load(saved(page, folder))
    assert {light: edge["step"] for light, edge in puzzle.graph["g"].items()} == last
    assert ("g" in puzzle.locked) == (not last)


def test_states_take_the_games_own_names_and_the_goal_stays_where_it_was(visit):
    page = visit("sliders")
    click(page, "Puzzle")
    fill(page, "Names of the states, such as N E S W", "1 2 3 4 5 6 7")
    paste(page, "4 4 7 4")
    click(page, "Solve")
    shows(page, "#status", "move c down (3 times), so that it shows 4")


def test_a_finished_answer_saves_its_level_and_leads_on_if_it_failed(visit, folder):
    page = visit("rotating-cubes", "1 1 2 2 2")
    click(page, "Solve", "I did that")
    assert list(flipkit.load(saved(page, folder)).start) == [1, 1, 2, 2, 2]
    click(page, "It failed", "Teach mine", "Next: the goal", "Next: your board", "Next: teach the switches")
    shows(page, "#prompt", "press a once")


def test_typed_text_gives_an_error_in_view_or_a_certificate_and_the_closest(visit):
    page = visit("lights-out")
    click(page, "Type it")
    page.get_by_label("Board text").fill("10000\n00000\n00q00")
    click(page, "Use this board")
    expect(page.get_by_text("line 3: 'q'")).to_be_in_viewport(ratio=1)
    page.get_by_label("Board text").fill("10000/00000/00000/00000/00000")
    click(page, "Use this board", "Solve")
    shows(page, "#verdict", "but an odd number must change")
    assert "1,1" in marked(page, "diamond") and len(marked(page, "diamond")) in (12, 16)
    click(page, "Get closest")
    assert marked(page, "cross") == ["1,1"]


def test_a_paste_is_taken_at_once_and_every_time(visit, folder):
    page = visit("pilots")
    for _ in range(2):
        click(page, "Solve")
        paste(page, PILOTS)
        shows(page, "#message", "That is now your board")
        assert str(flipkit.load(saved(page, folder)).start).split() == PILOTS.split("/")
        click(page, "Board", "Clear")


def test_undo_keeps_to_its_game_and_shows_its_step_and_outlasts_a_reload(visit):
    page = visit("pilots")
    tap(page, "1,1")
    page = visit("grid: 3")
    click(page, "Goal", "All 1", "Board")
    cell(page, "1,1").press("Enter")
    for key in "ArrowDown", "Space", "ArrowRight", "1":
        page.keyboard.press(key)
    settle(page)
    page.reload()
    click(page, "Undo")
    assert board(page) == "100100000"
    click(page, "Undo", "Undo")
    shows(page, "#status", "every light to '1'")
    click(page, "Undo")
    shows(page, "#prompt", "when it is solved")
    shows(page, "#status", "every light to '0'")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.go_back()
    shows(page, "#name", "refrigerator")
    click(page, "Undo")
    assert board(page) == "-" * 16


def test_a_tick_whose_request_fails_is_taken_back(visit):
    page = visit("pilots", PILOTS)
    click(page, "Solve")
    page.route("**/api/play", lambda route: route.fulfill(status=500, body="Oops"))
    click(page, "Press 1,1", role="checkbox")
    shows(page, "#message", "reload the page, and try again.")
    expect(page.get_by_role("checkbox", name="Press 1,1")).not_to_be_checked()


def test_pieces_are_drawn_and_their_places_are_ringed(visit):
    page = visit("shapeshifter", "2200/2000/0000/0020")
    click(page, "Puzzle")
    click(page, "square 2,2", "square 2,3", "square 3,2", role="checkbox")
    click(page, "Replace all pieces with it")
    for _ in range(2):
        click(page, "square 4,4", role="checkbox")
        click(page, "Add it")
    click(page, "p3", role="radio")
    click(page, "Remove p3", "Answer")
    shows(page, "#status", "put down p1 where it is ringed")
    expect(page.locator("#board .ring")).to_have_count(3)
    tap(page, "2,1")
    expect(page.locator("#board .ring")).to_have_count(1)
    assert marked(page) == ["4,3"]


@pytest.mark.parametrize("text", ["xx/x. x", '["xx/x.", "x"]', "xx\nx.\n\nx\n", "xx/x.\nx"])
def test_pieces_are_pasted_as_text(visit, text):
    page = visit("shapeshifter", "2200/2000/0000/0020")
    click(page, "Puzzle")
    for typed, message in [("xx/x", "uneven rows"), (" ", "no pieces"), (text, "now has 2 pieces")]:
        page.locator("#pieces-text").fill(typed)
        click(page, "Use these pieces")
        shows(page, "#message", message)
    expect(page.locator("#pieces-text")).to_have_value("xx/x.  x")
    click(page, "Answer")
    shows(page, "#verdict", "Solvable in 2 presses")


def test_pieces_that_need_a_larger_board_are_not_lost(visit):
    page = visit("shapeshifter", "0")
    click(page, "Puzzle")
    page.locator("#pieces-text").fill("xxxxx x")
    click(page, "Use these pieces")
    shows(page, "#message", "is 1x5")
    fill(page, "Size", "5")
    click(page, "Use these pieces")
    shows(page, "#message", "now has 2 pieces")


def test_a_cut_address_opens_no_other_puzzle(visit):
    whole = visit("lights-out-2000", "1").url
    for cut in whole[: whole.index("-2000")], whole[: whole.index("board=") + 7]:
        page = visit(at=cut)
        shows(page, "#message", "cut short")
        expect(page.locator("#gallery")).to_be_visible()


def test_a_file_from_windows_keeps_its_letters(visit, folder):
    (folder / "p.yaml").write_bytes("name: Café door\r\ngrid: 2\r\n".encode("cp1252"))
    page = visit()
    page.locator("#file").set_input_files(folder / "p.yaml")
    shows(page, "#name", "Café door")


def test_the_command_lines_puzzle_opens_and_its_names_stay_text(visit, serve, folder):
    (folder / "p.yaml").write_text('name: <img src=x>\ndescription: Old\nswitches: {"<b>s</b>": ["<i>"]}\nstart: 1')
    page = visit(at=serve("p.yaml", "--states", "3"))
    click(page, "Solve")
    expect(page.get_by_role("heading")).to_have_text("<img src=x>, changed")
    shows(page, "#steps", "Press <b>s</b> · 2 times")
    assert (page.locator("img, b, i").count(), page.locator("#description").inner_text()) == (0, "")


@recorded("addresses")
def test_a_released_address_still_opens(visit, address, name, old):
    symbols, verdict = old
    page = visit(at=address + name)
    assert board(page) == symbols
    click(page, "Solve")
    shows(page, "#verdict", verdict)


def test_the_board_is_copied_within_the_click_as_safari_demands(visit, phone):
    phone.grant_permissions(["clipboard-read", "clipboard-write"])
    page = visit("lights-out", "110/100/000", size="3")
    page.evaluate("""() => {
        const write = navigator.clipboard.write.bind(navigator.clipboard);
        navigator.clipboard.write = (items) => (window.event?.type === "click" ? write(items) : Promise.reject());
    }""")
    click(page, "Copy the board")
    shows(page, "#message", "Copied")
    assert page.evaluate("navigator.clipboard.readText()").split() == ["110", "100", "000"]
