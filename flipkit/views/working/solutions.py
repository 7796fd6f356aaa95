"""A puzzle with many solutions: its quiet patterns, the cheapest solutions, and the tie-break."""

from itertools import chain
from math import prod

from flipkit.model.errors import magnitude
from flipkit.model.layout import Array
from flipkit.model.symbols import ANY
from flipkit.model.working import Solved
from flipkit.views.words import TIMES
from flipkit.views.working.sheet import MOST_ROWS, Sheet

MOST_FACTORS = 8  # that are written out in a product


def write_quiet_patterns(sheet: Sheet, solved: Solved) -> None:
    problem, orders = sheet.problem, solved.orders
    sheet.step("Quiet patterns")
    if problem.uniform:
        effect = "changes every light alike, or none"
    else:
        effect = "changes no light that the goal cares about" if (problem.goal == ANY).any() else "changes no light"
    cancel = "a switch that is in both is not pressed" if problem.modulus == 2 else "full circles are dropped"
    if solved.free:
        source = "With no free switch pressed, the equations give one solution, and each free switch gives a pattern:"
    else:
        source = "Elimination gives one solution, and the patterns that all others are made of:"
    sheet.say(
        f"A quiet pattern is a set of presses that, taken together, {effect}.",
        f"Add one to a solution, where {cancel}, and you have another solution.",
        source,
    )
    patterns = (sheet.press_figure(f"pattern {number}", row) for number, row in enumerate(solved.patterns, 1))
    first = sheet.press_figure("a solution", solved.solution)
    shown = sheet.show(chain([first], patterns), most_lines=max(12, 2 * len(first.lines) + 3)) - 1
    sheet.left_out(len(orders) - shown, "pattern")
    sheet.say("Any two solutions differ by a quiet pattern, so there are no others.", _choices(orders))


def _choices(orders: list[int]) -> str:
    if set(orders) == {2}:
        choice = "Each pattern is added or not"
    elif len(set(orders)) == 1:
        choice = f"Each pattern is added 0 to {orders[0] - 1} times"
    else:
        choice = f"Each pattern can be added in a few different amounts, from {min(orders)} to {max(orders)}"
    factors = f"{f' {TIMES} '.join(map(str, orders))} = " if 1 < len(orders) <= MOST_FACTORS else ""
    return f"{choice}, which makes {factors}{magnitude(prod(orders))} solutions."


def write_ranking(sheet: Sheet, cheapest: Array, orders: list[int]) -> None:
    sheet.step("The cheapest solution")
    solutions, costs = prod(orders), sheet.problem.cost_of(cheapest).tolist()
    if len(cheapest) == 1:
        sheet.say(
            f"The {magnitude(solutions)} solutions are too many to rank here, so all but the answer are left out.",
            "The search that proved it cheapest rules out whole groups at a time, by lower bounds on their cost.",
        )
        return
    is_all = len(cheapest) == solutions
    which = f"all {solutions}" if is_all else f"the {len(cheapest)} cheapest of the {magnitude(solutions)}"
    sheet.say(f"Here are {which} solutions, cheapest first:")
    figures = (sheet.press_figure(sheet.price(cost), counts) for cost, counts in zip(costs, cheapest, strict=True))
    shown = sheet.show(figures, most_lines=MOST_ROWS + 4)
    unseen = ", ".join(f"{cost:,}" for cost in costs[shown:])
    sheet.say(
        f"The rest of them are left out, and cost {unseen}." if unseen else "", _tie(sheet, cheapest, costs, is_all)
    )


def _tie(sheet: Sheet, cheapest: Array, costs: list[int], is_all: bool) -> str:
    problem, tied = sheet.problem, costs.count(costs[0])
    if tied == 1:
        return "The first is cheaper than any other, so there is no tie to break."
    count = f"{tied}" if is_all or tied < len(costs) else f"At least {tied}"
    if problem.tie_break == "any":
        return f"{count} solutions tie for cheapest, and this puzzle takes any of them."
    switch = int((cheapest[0] != cheapest[1]).argmax())
    preferred = "more" if problem.prefers_more_presses else "fewer"
    direction = " forward, or failing that backward," if problem.reversible[switch] else ""
    return (
        f"{count} solutions tie for cheapest. To break a tie, go through the switches in order. At the first where two "
        f"solutions differ, the one with {preferred} presses{direction} wins. The first beats the second at "
        f"{sheet.switch(switch)}."
    )
