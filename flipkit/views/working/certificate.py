"""Why a board cannot reach the goal: its certificate, added up."""

import numpy as np

from flipkit.model.layout import Array
from flipkit.views.words import TIMES, plainest
from flipkit.views.working.sheet import MOST_LISTED, Sheet
from flipkit.views.working.weighted_sums import gap_words, gaps, summed, wrong_lights


def write_certificate(sheet: Sheet, certificate: Array) -> None:
    sheet.step("Why the goal is out of reach")
    weights, modulus = plainest(certificate, sheet.problem.modulus)
    write = _write_for_two_states if sheet.problem.modulus == 2 else _write_for_more_states
    write(sheet, weights, modulus)


def _write_for_two_states(sheet: Sheet, weights: Array, modulus: int) -> None:
    flipped, total, _ = summed(sheet, weights, modulus)
    wrong = wrong_lights(sheet)
    sheet.say(
        'Mark the lights whose equations add up to "0 is odd". Such a set is called a certificate, since anyone can',
        f"check it: each {_switch(sheet)} flips an even number of the marked lights.",
    )
    figures = [
        sheet.light_figure("marked lights", weights),
        sheet.switch_figure("how many each switch flips", abs(flipped)),
        sheet.light_figure(f"marked ones that are {wrong.removesuffix(' lights')}", weights * gaps(sheet)),
    ]
    sheet.show(figures)
    at_goal = "even, whichever state all the lights share" if sheet.problem.uniform else "0"
    sheet.say(
        f"The number of {wrong} among the marked lights is {total:,}. A press changes that number by an even amount,",
        f"so it is odd for ever. But at the goal it would be {at_goal}.",
    )


def _write_for_more_states(sheet: Sheet, weights: Array, modulus: int) -> None:
    changes, total, _ = summed(sheet, weights, modulus)
    uniform = sheet.problem.uniform
    sheet.say(
        "Give the lights these weights, and keep a sum of each light's steps times its weight.",
        f"A press of any {_switch(sheet)} adds a multiple of {modulus} to that sum, and so does a full circle of a",
        "light. Such weights are called a certificate, since anyone can check them.",
        f"A light's gap is {gap_words(sheet)}.",
    )
    figures = [
        sheet.light_figure("weights", weights, as_numbers=True),
        sheet.switch_figure("a press adds", changes),
        sheet.light_figure("gaps", gaps(sheet), as_numbers=True),
    ]
    sheet.show(figures)
    gap = gaps(sheet)
    counted = np.flatnonzero(weights * gap)
    terms = [f"{weights[light]}{TIMES}{gap[light]}" for light in counted[:MOST_LISTED]]
    more = [f"{len(counted) - len(terms):,} more terms"] if len(counted) > len(terms) else []
    aim = f"{sheet.state(0)} on every light" if uniform else "the goal"
    sheet.say(
        f"To reach {aim}, the sum must grow by the weights times the gaps:",
        f"{' + '.join(terms + more)} = {total:,}. That is no multiple of {modulus}, so no presses can do it.",
        f"Any other uniform board is no nearer, as the weights add up to a multiple of {modulus}." if uniform else "",
    )


def _switch(sheet: Sheet) -> str:
    return "unlocked switch" if sheet.problem.locked.any() else "switch"
