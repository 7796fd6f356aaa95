"""Sums of the lights' equations. One light's equation, a step of elimination and a certificate are all such sums."""

from typing import NamedTuple

import numpy as np

from flipkit.model.check import changes_of_sum
from flipkit.model.layout import Array
from flipkit.model.symbols import ANY
from flipkit.views.words import TIMES
from flipkit.views.working.sheet import Sheet

MOST_TERMS_WIDTH = 56  # characters


class Equation(NamedTuple):
    """The sum of each switch's presses times its factor is `total`, mod `modulus`."""

    factors: Array  # 0 for a locked switch; not reduced, so that they show what drops out
    total: int
    modulus: int

    def written(self, sheet: Sheet) -> str:
        """Each factor is written as the number nearest 0 that is the same mod the modulus."""
        k = self.modulus
        factors = k // 2 - (k // 2 - self.factors) % k
        switches = np.flatnonzero(factors)
        terms = ""
        for shown, switch in enumerate(switches):
            size = abs(factors[switch])
            term = f" {'-' if factors[switch] < 0 else '+'} {size if size > 1 else ''}[{sheet.switch(switch)}]"
            if terms and len(terms + term) > MOST_TERMS_WIDTH:
                terms += f" + {len(switches) - shown:,} more"
                break
            terms += term
        left = terms.removeprefix(" + ").lstrip() or "0"
        return f"{left} is {parity(self.total)}" if k == 2 else f"{left} = {self.total % k} (mod {k})"


def summed(sheet: Sheet, weights: Array, modulus: int) -> Equation:
    """The lights' equations, each times its weight, added up."""
    (factors,) = changes_of_sum(sheet.problem, weights[None])
    return Equation(np.where(sheet.problem.locked, 0, factors), int(weights @ gaps(sheet)), modulus)


def gaps(sheet: Sheet) -> Array:
    """How far each light must advance to reach its goal. A uniform goal counts as state 0."""
    problem = sheet.problem
    return np.where(problem.goal == ANY, 0, (problem.goal - sheet.board) % problem.states)


def parity(number: int) -> str:
    return "odd" if number % 2 else "even"


def wrong_lights(sheet: Sheet) -> str:
    """What to call the lights of a two-state puzzle whose gap is 1, after the words "a number of"."""
    if sheet.problem.uniform:
        return sheet.state(1)
    return "wrong lights" if sheet.goal_state is None else sheet.state(1 - sheet.goal_state)


def gap_words(sheet: Sheet) -> str:
    return f"the steps forward that take it to {sheet.state(0) if sheet.problem.uniform else 'its goal'}"


def with_remainder(total: int, modulus: int) -> str:
    """A total, and how it divides if it is larger than the modulus."""
    times, remainder = divmod(total, modulus)
    return f"{total:,} = {times:,} {TIMES} {modulus} + {remainder}" if times else str(total)
