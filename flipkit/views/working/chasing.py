"""The table for solving Lights Out by hand."""

from flipkit.model.layout import Array
from flipkit.model.working import ChaseTable
from flipkit.views.terminal import DOT
from flipkit.views.working.sheet import GAP, INDENT, WIDTH, Sheet

MOST_ENTRIES = 64
CHASE = (
    "To chase the lights, go down from the second row, and press each cell that is under a lit one. That clears every "
    "row but the last."
)


def write_table(sheet: Sheet, table: ChaseTable) -> None:
    sheet.step("Another way, by hand")
    if not len(table.tops):
        sheet.say(CHASE, "At this size, the last row is then clear too, unless the board is impossible.")
        return
    columns = table.tops.shape[1]
    if 2 * (columns + GAP) + len(INDENT) > WIDTH:
        sheet.say(CHASE, "A table says how to go on. It is too wide to show here, but the json format has it.")
        return
    space = " " if 4 * columns + 20 <= WIDTH else ""

    def lamps(row: Array) -> str:
        return space.join(map(sheet.state, row))

    def presses(row: Array) -> str:
        return space.join("x" if count else DOT for count in row)

    if table.keys is None:
        look_up = "Find that row below, press the top row where it says x, and chase again."
        failure = "A lit last row that is not in the table means that the board is impossible."
        header = "last row"
        rows = [
            (lamps(bottom), presses(top), "this board" if (bottom == table.left).all() else "")
            for bottom, top in zip(table.bottoms, table.tops, strict=True)
        ]
    else:
        look_up = "For each column below that is lit in that row, press the top row where it says x. Then chase again."
        failure = "If that does not clear the last row, the board is impossible."
        header = "lit column"
        rows = [
            (str(key + 1), presses(top), "this board" if table.left[key] else "")
            for key, top in zip(table.keys, table.tops, strict=True)
        ]
    sheet.say(CHASE, look_up, failure, "This is easy to do, but seldom the shortest way.")
    sheet.table([(header, "top row", ""), *rows[:MOST_ENTRIES]])
    sheet.left_out(len(rows[MOST_ENTRIES:]), "row")
