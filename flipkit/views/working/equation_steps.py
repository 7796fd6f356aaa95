"""The first two steps of the algebra: an equation for each light, and what elimination makes of them."""

from itertools import islice
from math import prod

import numpy as np

from flipkit.model.errors import magnitude, plural
from flipkit.model.layout import Array
from flipkit.model.result import PROVED
from flipkit.model.symbols import ANY
from flipkit.model.working import Refuted, Solved
from flipkit.views.working.sheet import Sheet, first_few
from flipkit.views.working.weighted_sums import Equation, parity, summed

MOST_WRITTEN = 12  # equations, if that is all of them
FIRST_WRITTEN = 4  # if it is not
BRACKETS = "Write [s] for the number of presses of switch s."


def write_equations(sheet: Sheet) -> None:
    problem, lights = sheet.problem, _lights_with_equations(sheet)
    sheet.step("An equation for each light")
    if not len(lights):
        sheet.say("There are none, since every board meets this goal.")
        return
    has_pictures = _has_pictures(sheet)
    demand = _demand_of_two_states(sheet) if problem.modulus == 2 else _demand_of_more_states(sheet)
    exempt = "A light whose goal is ? has none." if (problem.goal == ANY).any() else ""
    sheet.say(demand, exempt, "Here x marks those switches:" if has_pictures else BRACKETS)
    if has_pictures:
        equations = ((sheet.light(light), _equation(sheet, light)) for light in lights)
        figures = (sheet.press_figure(f"{name}: {parity(each.total)}", each.factors % 2) for name, each in equations)
        shown = sheet.show(figures, most_lines=9)
    else:
        shown = len(lights) if len(lights) <= MOST_WRITTEN else FIRST_WRITTEN
        sheet.table([(f"light {sheet.light(at)}", _equation(sheet, at).written(sheet)) for at in lights[:shown]])
    sheet.left_out(len(lights) - shown, "equation")


def _demand_of_two_states(sheet: Sheet) -> str:
    opening = "The order of presses makes no difference, and a second press undoes the first."
    if sheet.problem.uniform:
        return (
            f"{opening} Compare each light with {sheet.light(0)}. Only a switch that flips just one of the pair "
            "changes whether they match. So each light has an equation: of those switches, press an odd number if the "
            "pair differs now, and otherwise an even number."
        )
    wrong = "is wrong" if sheet.goal_state is None else f"is {sheet.state(1 - sheet.goal_state)}"
    return (
        f"{opening} A light that {wrong} must flip an odd number of times, and any other an even number. So each light "
        "has an equation: of the switches that flip it, press an odd number, or an even number."
    )


def _demand_of_more_states(sheet: Sheet) -> str:
    problem = sheet.problem
    if problem.uniform:
        first = sheet.light(0)
        demand = (
            f"Every light must end like {first}. So what the presses add to a light, less what they add to {first}, "
            "must close the gap between the two."
        )
    else:
        demand = "What the presses add to a light must take it from its state to its goal."
    light = _lights_with_equations(sheet)[0]
    k, which = problem.states[light], f"light {sheet.light(light)}" if len(problem.distinct_states) > 1 else "a light"
    return (
        f"The order of presses makes no difference, only how often each switch is pressed. {demand} After {k} steps "
        f'{which} has gone full circle, so its equation need only hold "mod {k}": give or take a multiple of {k}.'
    )


def write_elimination(sheet: Sheet, eliminated: Solved | Refuted | None) -> None:
    sheet.step("Elimination")
    if example := _example(sheet):
        if sheet.problem.modulus == 2:
            how = "Add two equations. A switch that is in both then counts twice, which is even, so it drops out:"
        else:
            how = "Take a multiple of one equation from another, so that a switch drops out:"
        sheet.say(BRACKETS if _has_pictures(sheet) else "", how)
        sheet.table(example)
    method = "repeats this" if example else "adds up multiples of the equations"
    sheet.say(
        f"Elimination {method}, to clear one switch after another out of the equations.", _outcome(sheet, eliminated)
    )


def _outcome(sheet: Sheet, eliminated: Solved | Refuted | None) -> str:
    if sheet.result.status not in PROVED:
        return f"Here {sheet.result.evidence.reason} before the work was done, so its later steps are left out."
    if eliminated is None:
        return "This puzzle is too large to go through that here, so the steps from there to the answer are left out."
    if isinstance(eliminated, Refuted):
        false = '"0 is odd"' if sheet.problem.modulus == 2 else "that 0 equals something else"
        return f"Here it comes to a sum from which every switch has dropped out, and which says {false}."
    unknowns = int(np.count_nonzero(~sheet.problem.locked))
    if not eliminated.orders:
        return "Here it ends with each switch alone in an equation, so there is just one solution."
    solutions = magnitude(prod(eliminated.orders))
    if not (free := eliminated.free):
        return f"Here the equations turn out to agree, and to leave some choice: there are {solutions} solutions."
    fixed = unknowns - len(free)
    names = first_few(map(sheet.switch, free), len(free))
    outcome = f"Here it leaves {plural(len(free), 'switch')} free to choose: {names}."
    if fixed:
        outcome += " Once that choice is made, the equations fix the rest."
    if spare := len(_lights_with_equations(sheet)) - fixed:
        true = ("says only " if spare == 1 else "say only ") + (
            '"0 is even"' if sheet.problem.modulus == 2 else "0 = 0"
        )
        outcome += f" The {plural(spare, 'equation')} left over {true}, which is true, so the board can be solved."
    return outcome


def _example(sheet: Sheet) -> list[tuple[str, str]]:
    """The first equation, a later one from which a multiple of it clears a switch, and what is left; or nothing."""
    lights = _lights_with_equations(sheet)[: 3 * MOST_WRITTEN if sheet.problem.lights < 10_000 else FIRST_WRITTEN]
    if not len(lights) or not ((first := _equation(sheet, lights[0])).factors % first.modulus).any():
        return []
    k, switch = first.modulus, np.flatnonzero(first.factors % first.modulus)[0]
    for light in islice(lights, 1, None):
        second = _equation(sheet, light)
        remainders = (second.factors[switch] - np.arange(k) * first.factors[switch]) % k
        if second.modulus == k and remainders[0] and not remainders.all():
            times = int(remainders.argmin())
            left = Equation(second.factors - times * first.factors, second.total - times * first.total, k)
            multiple = f"{times} x " if times > 1 else ""
            name = "their sum" if k == 2 else f"second - {multiple}first"
            named = (f"light {sheet.light(lights[0])}", first), (f"light {sheet.light(light)}", second), (name, left)
            return [(name, equation.written(sheet)) for name, equation in named]
    return []


def _has_pictures(sheet: Sheet) -> bool:
    return sheet.problem.modulus == 2 and sheet.can_draw_switches


def _lights_with_equations(sheet: Sheet) -> Array:
    """With a uniform goal, the first light is the one that the others are compared with."""
    lights = np.flatnonzero(sheet.problem.goal != ANY)
    return lights[1:] if sheet.problem.uniform else lights


def _equation(sheet: Sheet, light: int) -> Equation:
    weights = np.zeros(sheet.problem.lights, np.int64)
    if sheet.problem.uniform:
        weights[0] = -1
    weights[light] = 1
    return summed(sheet, weights, int(sheet.problem.states[light]))
