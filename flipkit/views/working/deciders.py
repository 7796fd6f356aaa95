"""A puzzle with one solution: which lights decide each switch, and why nothing is cheaper."""

import numpy as np

from flipkit.model.check import changes_of_sum
from flipkit.model.layout import Array
from flipkit.model.working import Solved
from flipkit.views.terminal import SQUARE
from flipkit.views.working.sheet import INDENT, Figure, Sheet
from flipkit.views.working.weighted_sums import gap_words, gaps, summed, with_remainder, wrong_lights

NO_FULL_CIRCLE = "Here no switch goes full circle, so no press can be saved."
FORCED = "Why nothing is cheaper"


def write_only_solution(sheet: Sheet, solved: Solved) -> None:
    if solved.deciders is not None and len(solved.deciders):
        sheet.step("Which lights decide each switch")
        write = _write_for_two_states if sheet.problem.modulus == 2 else _write_for_more_states
        write(sheet, solved.deciders, solved.solution)
        sheet.step(FORCED)
    else:
        sheet.step(FORCED)
        sheet.show([sheet.press_figure("the solution presses", solved.solution)])
    _write_why_nothing_is_cheaper(sheet, solved.solution)


def _write_for_two_states(sheet: Sheet, deciders: Array, solution: Array) -> None:
    switches, wrong = np.flatnonzero(~sheet.problem.locked), wrong_lights(sheet)
    first = sheet.switch(switches[0])
    counted = summed(sheet, deciders[0].astype(np.int64), 2).factors
    figures = [sheet.light_figure(f"lights for {first}", deciders[0]), sheet.switch_figure("times counted", counted)]
    sheet.say(
        f"To get switch {first} alone, elimination adds the equations of the lights that are",
        f"marked {SQUARE} below." if figures[0].is_picture else "listed below.",
        "Count how often each switch is in those equations.",
        f"Every count is even, and drops out, except that of {first}:",
    )
    sheet.show(figures)
    sheet.say(
        f"So [{first}] is odd just when those lights hold an odd number of {wrong} on the board.",
        "Each other switch has its own lights:" if len(switches) > 1 else "",
    )
    _show_others(sheet, deciders)
    if place := _common_place(sheet, deciders):
        sheet.say(f"For every one of the {len(switches):,} switches, they are {place[0]}. That gives the rule:")
        sheet.lines([f"Press a switch when {place[1]} hold an odd number of {wrong}"], 2 * INDENT)
    else:
        sheet.say(f"So press a switch when its lights hold an odd number of {wrong} and otherwise leave it.")
    counts = np.zeros(sheet.problem.switches, np.int64)
    counts[switches] = deciders @ gaps(sheet)
    figures = [sheet.switch_figure("each switch's count", counts), sheet.press_figure("odd, so press", solution)]
    sheet.show([_what_is_counted(sheet), *figures])


def _what_is_counted(sheet: Sheet) -> Figure:
    if sheet.goal_state is None and not sheet.problem.uniform:
        return sheet.light_figure("wrong lights", gaps(sheet))
    return sheet.board_figure("the board", sheet.board)


def _common_place(sheet: Sheet, deciders: Array) -> tuple[str, str] | None:
    """Words that describe the lights of every switch, if there are any: in full, and for the rule."""
    problem, layout = sheet.problem, sheet.layout
    if layout.kind in ("grid", "shape") and layout.cells_are_switches and (centres := layout.centres()) is not None:
        shares_a_line = (centres[:, None] == centres).any(axis=2)
        if np.array_equal(deciders, shares_a_line[~problem.locked]):
            return "its own row and column, with its own cell counted once", "its row and column"
    flips = changes_of_sum(problem, np.eye(problem.lights, dtype=np.uint8)).T % 2
    if np.array_equal(deciders, flips[~problem.locked]):
        return "the very lights that it flips", "the lights that it flips"
    return None


def _write_for_more_states(sheet: Sheet, deciders: Array, solution: Array) -> None:
    k, switch = sheet.problem.modulus, int(np.flatnonzero(~sheet.problem.locked)[0])
    first, weights = sheet.switch(switch), deciders[0].astype(np.int64)
    equation = summed(sheet, weights, k)
    sheet.say(
        f"To get switch {first} alone, elimination multiplies each light's equation by a weight, and adds them up.",
        f"On the right of that sum is each light's weight times its gap: {gap_words(sheet)}.",
    )
    figures = [sheet.light_figure(name, values, True) for name, values in (("weights", weights), ("gaps", gaps(sheet)))]
    sheet.show(figures)
    sheet.say(
        f"Weights times gaps add up to {with_remainder(equation.total, k)}, so {equation.written(sheet)}.",
        "Each other switch has its own weights:" if len(deciders) > 1 else "",
    )
    _show_others(sheet, deciders)
    sheet.say("On this board they give:")
    sheet.show([sheet.press_figure("presses", solution)])


def _show_others(sheet: Sheet, deciders: Array) -> None:
    switches = np.flatnonzero(~sheet.problem.locked)[1:]
    as_numbers = sheet.problem.modulus > 2
    others = zip(switches, deciders[1:], strict=True)
    shown = sheet.show((sheet.light_figure(f"for {sheet.switch(at)}", row, as_numbers) for at, row in others), 9)
    sheet.left_out(len(switches) - shown, "switch")


def _write_why_nothing_is_cheaper(sheet: Sheet, solution: Array) -> None:
    pressed = int(np.count_nonzero(solution))
    if not pressed:
        sheet.say("The solution presses nothing.")
    elif sheet.problem.modulus == 2:
        sheet.say(
            "Whatever solves the board must satisfy the equations, so it presses",
            "that switch" if pressed == 1 else f"each of those {pressed:,} switches",
            "an odd number of times, which is at least once. This solution makes no press beyond that.",
        )
    else:
        sheet.say(
            "Whatever solves the board must satisfy the equations, so it has these presses, give or take full circles.",
            "Here each switch goes the shorter way round." if sheet.problem.reversible.any() else NO_FULL_CIRCLE,
        )
