"""Why a board cannot reach the goal: its certificate, added up."""

import numpy as np

from flipkit.model.layout import Array
from flipkit.views.words import TIMES, plainest
from flipkit.views.working.sheet import MOST_LISTED, Sheet
from flipkit.views.working.sums import gaps, summed, wrong_lights

MOST_LINES = 130  # enough for three of the tallest pictures


def write_certificate(sheet: Sheet, certificate: Array) -> None:
    sheet.step("Why the goal is out of reach")
    weights, modulus = plainest(certificate, sheet.problem.modulus)
    write = _write_for_two_states if sheet.problem.modulus == 2 else _write_for_more_states
    write(sheet, weights, modulus)


def _write_for_two_states(sheet: Sheet, weights: Array, modulus: int) -> None:
    flipped, total, _ = summed(sheet, weights, modulus)
    wrong = wrong_lights(sheet)
    sheet.say(
        f"Mark these lights, and count how many of them each {_switch(sheet)} flips.",
        "A set for which every count is even can prove a board impossible, and is then called a certificate.",
    )
    figures = [
        sheet.light_figure("marked", weights),
        sheet.switch_figure("marked flipped", abs(flipped)),
        sheet.light_figure(f"marked, and {'wrong' if ' ' in wrong else wrong}", weights * gaps(sheet)),
    ]
    sheet.show(figures, MOST_LINES)
    at_goal = "an even number, whichever state all the lights share" if sheet.problem.uniform else "none"
    sheet.say(
        f"The number of {wrong} among the marked lights is {total:,}, which is odd.",
        f"A press flips an even number of marked lights, so it stays odd for ever. But the goal has {at_goal}.",
    )


def _write_for_more_states(sheet: Sheet, weights: Array, modulus: int) -> None:
    changes, total, _ = summed(sheet, weights, modulus)
    uniform = sheet.problem.uniform
    sheet.say(
        "Give the lights these weights, and add up each light's state times its weight.",
        f"What a press of any {_switch(sheet)} adds to that sum is a multiple of {modulus},",
        "and so is what a light takes from it by going full circle. Such weights are called a certificate.",
        f"A light's gap is how far it must advance to reach {'0' if uniform else 'its goal'}.",
    )
    figures = [
        sheet.light_figure("weights", weights, as_numbers=True),
        sheet.switch_figure("a press adds", changes),
        sheet.light_figure("gaps", gaps(sheet), as_numbers=True),
    ]
    sheet.show(figures, MOST_LINES)
    gap = gaps(sheet)
    counted = np.flatnonzero(weights * gap)
    terms = [f"{weights[light]}{TIMES}{gap[light]}" for light in counted[:MOST_LISTED]]
    more = [f"{len(counted) - len(terms):,} more terms"] if len(counted) > len(terms) else []
    sheet.say(
        f"To reach {'all 0' if uniform else 'the goal'}, the sum must grow by the weights times the gaps:",
        f"{' + '.join(terms + more)} = {total:,}. That is no multiple of {modulus}, so no presses can do it.",
        f"Any other uniform board is no nearer, as the weights add up to a multiple of {modulus}." if uniform else "",
    )


def _switch(sheet: Sheet) -> str:
    return "unlocked switch" if sheet.problem.locked.any() else "switch"
