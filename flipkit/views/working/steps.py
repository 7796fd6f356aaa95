"""The answer, with which the working ends, and the board after each of its steps."""

import math
from collections.abc import Iterable
from itertools import chain, islice

import numpy as np
from rich.cells import cell_len

from flipkit.model.check import replay
from flipkit.model.layout import Array
from flipkit.model.play import follow
from flipkit.views.words import sentence
from flipkit.views.working.sheet import GAP, INDENT, MOST_EDGES, WIDTH, Sheet, in_columns, wrapped

MOST_LISTED = 100  # steps in the answer
MOST_STEPS = 24  # whose boards are shown
LAST_STEPS = 4  # that are shown too, where some are left out
MOST_LINES = 60

Step = tuple[str, Array]  # a caption, and the board after it


def write_steps(sheet: Sheet) -> None:
    problem, runs = sheet.problem, list(sheet.result.evidence.runs())
    if not runs:
        return
    sheet.step("The board after each step")
    if problem.wiring.size > MOST_EDGES:
        sheet.say("These boards are left out, since they are too large.")
        return
    sheet.say("The order matters." if problem.ordered else "Any order will do. This is the order of the switches.")
    shown = _show(sheet, chain([("start", sheet.board)], _steps(sheet, runs, 0, min(len(runs), MOST_STEPS)))) - 1
    if shown < len(runs):
        last = max(shown, len(runs) - LAST_STEPS)
        sheet.left_out(last - shown, "step")
        _show(sheet, _steps(sheet, runs, last, len(runs)), most_lines=math.inf)


def _steps(sheet: Sheet, runs: list[tuple[int, int]], first: int, end: int) -> list[Step]:
    board, _ = follow(sheet.problem, sheet.board, runs[:first])
    steps = []
    for number, (move, times) in enumerate(runs[first:end], first + 1):
        board, _ = follow(sheet.problem, board, [(move, times)])
        steps.append((f"{number}. {sheet.run(move, times)}", board))
    return steps


def _show(sheet: Sheet, steps: Iterable[Step], most_lines: float = MOST_LINES) -> int:
    """As pictures, or as a table if the lights have no places but are few. Returns how many were shown."""
    steps = list(steps)
    lights = range(sheet.problem.lights)
    if not sheet.layout.rows and len(lights) <= WIDTH // (GAP + 1):
        rows = [["light", *map(sheet.light, lights)], *([step, *map(sheet.state, board)] for step, board in steps)]
        if cell_len(INDENT + in_columns(rows)[0]) <= WIDTH + GAP:
            sheet.table(rows)
            return len(steps)
    return sheet.show((sheet.board_figure(*step) for step in steps), most_lines)


def write_answer(sheet: Sheet) -> None:
    evidence = sheet.result.evidence
    sheet.step("The answer")
    if evidence.missed and evidence.counts is not None:
        missed = np.zeros(sheet.problem.lights, np.int64)
        missed[list(evidence.missed)] = 1
        (end,) = replay(sheet.problem, sheet.board[None], np.array([list(evidence.counts)], np.int64))
        sheet.say("The search is for the fewest lights missed, and then for the least cost. Its presses leave this:")
        sheet.show([sheet.board_figure("the board", end), sheet.light_figure("missed", missed)])
    runs = list(evidence.runs())
    steps = [sheet.run(move, times) for move, times in islice(runs, MOST_LISTED)]
    more = [f"and {len(runs) - len(steps):,} more, which solve lists"] if len(runs) > len(steps) else []
    lead = "Press in this order:" if sheet.problem.ordered else "Press:"
    presses = wrapped("  ".join([lead, *steps, *more]), WIDTH, hanging=INDENT) if steps else []
    sheet.lines([sentence(sheet.result), *presses])  # the sentence stays on one line, so that programs can find it
