"""The answer, with which the working ends."""

from itertools import islice

import numpy as np

from flipkit.model.check import replay
from flipkit.model.result import evidence_of
from flipkit.views.words import sentence
from flipkit.views.working.sheet import INDENT, WIDTH, Sheet, wrapped

MOST_STEPS = 100


def write_answer(sheet: Sheet) -> None:
    evidence = evidence_of(sheet.result)
    sheet.step("The answer")
    if evidence.missed and evidence.counts is not None:
        missed = np.zeros(sheet.problem.lights, np.int64)
        missed[list(evidence.missed)] = 1
        (end,) = replay(sheet.problem, sheet.board[None], np.array([list(evidence.counts)], np.int64))
        sheet.say("The search is for the fewest lights missed, and then for the least cost. Its presses leave this:")
        sheet.show([sheet.board_figure("the board", end), sheet.light_figure("missed", missed)])
    runs = list(evidence.runs())
    steps = [sheet.run(move, times) for move, times in islice(runs, MOST_STEPS)]
    more = [f"and {len(runs) - len(steps):,} more, which solve lists"] if len(runs) > len(steps) else []
    lead = "Press in this order:" if sheet.problem.ordered else "Press:"
    presses = wrapped("  ".join([lead, *steps, *more]), WIDTH, hanging=INDENT) if steps else []
    sheet.lines([sentence(sheet.result), *presses])  # the sentence stays on one line, so that programs can find it
