"""The working as a page of plain text, for a reader who does not know the method.

Each module writes one step of it on a `Sheet`. A step explains each term where it first uses it, says only what holds
of this puzzle, and says what it leaves out.
"""

from flipkit.model.result import WITH_TRAIL
from flipkit.model.working import Refuted, Solved, Working
from flipkit.views.working import (
    certificate,
    chase_table,
    deciders,
    equation_steps,
    opening,
    searches,
    solutions,
    steps,
)
from flipkit.views.working.sheet import Sheet


def text_of(working: Working, heading: str | None = None) -> str:
    """The whole page, under the heading, or else the board's title or the puzzle's name."""
    result, eliminated = working.result, working.eliminated
    sheet = Sheet(result)
    opening.write_puzzle(sheet, heading or result.board.title or result.puzzle.name)
    is_by_algebra = not working.obstacle and result.backend not in WITH_TRAIL
    if is_by_algebra:
        equation_steps.write_equations(sheet)
        equation_steps.write_elimination(sheet, eliminated)
    else:
        searches.write_search(sheet, working.obstacle)
    if isinstance(eliminated, Refuted):
        certificate.write_certificate(sheet, eliminated.certificate)
    elif isinstance(eliminated, Solved) and is_by_algebra:
        if eliminated.orders:
            solutions.write_quiet_patterns(sheet, eliminated)
        else:
            deciders.write_only_solution(sheet, eliminated)
    if working.cheapest is not None and isinstance(eliminated, Solved) and eliminated.orders:
        solutions.write_ranking(sheet, working.cheapest, eliminated.orders)
    if working.obstacle:
        steps.write_steps(sheet)
    steps.write_answer(sheet)
    if working.chase and is_by_algebra:
        chase_table.write_table(sheet, working.chase)
    return sheet.text()
