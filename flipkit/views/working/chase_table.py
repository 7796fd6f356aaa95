"""The table for solving Lights Out by hand."""

from flipkit.model.layout import Array
from flipkit.model.working import ChaseTable
from flipkit.views.terminal import DOT
from flipkit.views.working.sheet import Sheet

MOST_KEYS = 4  # of a table that is shown in full
MOST_ENTRIES = 20
MOST_SPACED = 14  # columns, up to which a row has spaces between its cells
MOST_COLUMNS = 50  # that fit the page


def write_table(sheet: Sheet, table: ChaseTable) -> None:
    sheet.step("Another way, which is easy by hand but seldom shortest")
    wrong = "dark" if sheet.puzzle.zero_is_lit else "lit"
    chase = (
        f"To chase the lights, go down from the second row, and press each cell that is under a {wrong} one. That "
        "clears every row but the last."
    )
    columns = len(table.left)
    space = " " if columns <= MOST_SPACED else ""
    failure = "If that fails, the board is impossible." if len(table.keys) < columns else ""

    def entry(case: str, top: Array, is_this_board: bool) -> tuple[str, str, str]:
        return case, space.join("x" if count else DOT for count in top), "<- this board" if is_this_board else ""

    if not len(table.keys):
        sheet.say(chase, "At this size it clears the last row too, unless the board is impossible.")
    elif columns > MOST_COLUMNS:
        sheet.say(chase, "The table that says how to go on is too wide for this page; --format json has it.")
    elif len(table.keys) <= MOST_KEYS and columns <= MOST_COLUMNS // 2:
        sheet.say(
            chase, f"If it is still {wrong}, find it below, press the top row at each x, and chase again.", failure
        )
        entries = [
            entry(space.join(map(sheet.state, bottom)), top, (bottom == table.left).all())
            for bottom, top in zip(*table.in_full(), strict=True)
        ]
        sheet.table([("last row", "top row", ""), *entries])
    else:
        look_up = f"For each column below that is then {wrong} in the last row, press the top row at each x."
        sheet.say(chase, look_up, "After all of those, chase again.", failure)
        entries = [entry(str(key + 1), top, table.left[key]) for key, top in zip(table.keys, table.tops, strict=True)]
        sheet.table([("column", "top row", ""), *entries[:MOST_ENTRIES]])
        sheet.left_out(len(entries[MOST_ENTRIES:]), "column")
