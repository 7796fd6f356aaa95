"""A puzzle with many solutions: its quiet patterns, the cheapest solutions, and the tie-break."""

from collections import Counter
from itertools import chain
from math import prod

from flipkit.model.errors import magnitude
from flipkit.model.layout import Array
from flipkit.model.result import WITH_TRAIL
from flipkit.model.symbols import ANY
from flipkit.model.working import Solved
from flipkit.views.words import TIMES
from flipkit.views.working.sheet import Sheet

MOST_PATTERN_LINES = 12
MOST_RANKING_LINES = 21
MOST_FACTORS = 5  # that are written out in a product


def write_quiet_patterns(sheet: Sheet, solved: Solved) -> None:
    problem, orders = sheet.problem, solved.orders
    sheet.step("Quiet patterns")
    if problem.uniform:
        effect = "changes every light alike, or none"
    else:
        effect = "changes no light that the goal cares about" if (problem.goal == ANY).any() else "changes no light"
    cancel = "a switch that is pressed twice cancels" if problem.modulus == 2 else "full circles cancel"
    source = "Elimination gives one solution, and these patterns:"
    if solved.free:
        source = (
            "Leave the free switches alone, and the equations give one solution. Each free switch also gives a "
            "pattern, which presses it and no other free switch:"
        )
    sheet.say(
        f"A quiet pattern is a set of presses that, taken together, {effect}.",
        f"A solution followed by a quiet pattern is another solution, in which {cancel}.",
        source,
    )
    patterns = (sheet.press_figure(f"pattern {number}", row) for number, row in enumerate(solved.patterns, 1))
    first = sheet.press_figure("a solution", solved.solution)
    shown = sheet.show(chain([first], patterns), MOST_PATTERN_LINES) - 1
    sheet.left_out(len(orders) - shown, "pattern")
    if solved.free:
        complete = "That covers every choice of the free switches, so there are no more."
    else:
        complete = "Elimination shows that the equations allow no more."
    sheet.say(_choices(orders), complete)


def _each_of(patterns: int) -> str:
    return f"each of {patterns:,} patterns" if patterns > 1 else "one pattern"


def _choices(orders: list[int]) -> str:
    kinds = sorted(Counter(orders).items())
    if len(kinds) > 1:
        ways = (f"{_each_of(patterns)} 0 to {order - 1} times" for order, patterns in kinds)
        choice = f"We can use {', and '.join(ways)}"
    else:
        choice = "We can use each pattern " + ("or not" if orders[0] == 2 else f"0 to {orders[0] - 1} times")
    factors = map(str, orders) if len(orders) <= MOST_FACTORS else (f"{order}^{times}" for order, times in kinds)
    product = f"{f' {TIMES} '.join(factors)} = " if len(orders) > 1 else ""
    return f"{choice}, which makes {product}{magnitude(prod(orders))} solutions."


def write_ranking(sheet: Sheet, cheapest: Array, orders: list[int]) -> None:
    sheet.step("The cheapest solution")
    solutions, costs = prod(orders), sheet.problem.cost_of(cheapest).tolist()
    if len(cheapest) == 1:
        sheet.say(
            f"The {magnitude(solutions)} solutions are too many to rank here, so all but the answer are left out.",
            "The search that found it rules out whole groups at a time, by showing that none in them is cheaper.",
        )
        return
    is_all = len(cheapest) == solutions
    which = f"all {solutions}" if is_all else f"the {len(cheapest)} cheapest of the {magnitude(solutions)}"
    source = "For comparison, algebra lists" if sheet.result.backend in WITH_TRAIL else "Here are"
    sheet.say(f"{source} {which} solutions, cheapest first:")
    figures = (sheet.press_figure(sheet.price(cost), counts) for cost, counts in zip(costs, cheapest, strict=True))
    shown = sheet.show(figures, most_lines=MOST_RANKING_LINES)
    unseen = ", ".join(f"{cost:,}" for cost in costs[shown:])
    sheet.say(
        f"The rest of them are left out, and cost {unseen}." if unseen else "", _tie(sheet, cheapest, costs, is_all)
    )


def _tie(sheet: Sheet, cheapest: Array, costs: list[int], is_all: bool) -> str:
    problem, tied = sheet.problem, costs.count(costs[0])
    if tied == 1:
        return "The first is cheaper than any other."
    tie = f"{tied if is_all or tied < len(costs) else f'At least {tied}'} are equally cheap"
    if problem.tie_break == "any":
        return f"{tie}, and this puzzle takes any of them."
    switch = int((cheapest[0] != cheapest[1]).argmax())
    if problem.reversible[switch]:
        preferred = f"presses it {'more' if problem.prefers_more_presses else 'less'} often, forward presses first"
    elif problem.modulus == 2:
        preferred = "presses it" if problem.prefers_more_presses else "leaves it alone"
    else:
        preferred = f"presses it {'more' if problem.prefers_more_presses else 'less'} often"
    return (
        f"{tie}, so a fixed rule breaks the tie. Find the earliest switch at which two of them differ, and keep the "
        f"one that {preferred}. For the first two, that switch is {sheet.switch(switch)}."
    )
