"""What a back end did to find the answer, where it was not linear algebra."""

from collections.abc import Sequence

from flipkit.model.errors import plural
from flipkit.model.result import PROVED, Round
from flipkit.views.words import constraints_of
from flipkit.views.working.sheet import Sheet, with_middle_cut

MOST_ROUNDS = 90
MOST_SWEEPS = 18

# The other back ends keep no trail, so the working says only how they reason.
METHODS = {
    "paths": (
        "A search over boards",
        "The search tries presses from the board onward. It always goes on from the board that looks best: the one "
        "with the least cost so far plus an estimate of the cost to come. That estimate is never too high, so no way "
        "that is still untried can be cheaper than the first to reach the goal. This method is called A*.",
    ),
    "integer": (
        "An integer program",
        "How often each switch is pressed is an unknown whole number. Each light gives an equation between those "
        "unknowns, and each other rule a limit on them. The search splits their ranges into "
        "cases, and drops each case that has no solution, or none that is cheaper than the best so far.",
    ),
    "auto": (
        "Solutions that keep {constraints}",
        "The order of presses makes no difference, and each light gives an equation between the numbers of presses of "
        "the switches. The search goes through the solutions of those equations, and takes the best of those that keep "
        "{constraints} too.",
    ),
}


def write_search(sheet: Sheet, obstacle: str) -> None:
    result = sheet.result
    if obstacle:
        sheet.say(f"flipkit solves most puzzles by equations alone, but not this one, since {obstacle}.")
    if result.backend == "sat":
        _write_sat(sheet)
    elif result.backend == "enumerate":
        _write_enumeration(sheet)
    elif result.backend in METHODS and (result.backend != "auto" or result.status in PROVED):
        title, method = (text.format(constraints=constraints_of(result.puzzle)) for text in METHODS[result.backend])
        sheet.step(title)
        sheet.say(method)


def _write_sat(sheet: Sheet) -> None:
    trail = sheet.result.trail
    sheet.step("Asking a SAT solver")
    unknowns = "whether each switch is pressed" if sheet.problem.modulus == 2 else "how often each switch is pressed"
    sheet.say(
        "A SAT solver takes yes-or-no unknowns and rules about them. It finds values that keep every rule, or proves",
        f"that there are none. Here the unknowns say {unknowns}, and the rules are those of the puzzle.",
        "The solution that it finds need not be the cheapest. So each round asks it again, with one more rule: do",
        "better than the best so far.",
    )
    if trail.miss_rounds:
        sheet.say("The first rounds find how few lights can be missed:")
        _write_rounds(sheet, trail.miss_rounds, "at most {} missed", "one with {} missed")
        sheet.say("With no more missed than that, the next rounds lower the cost:" if trail.cost_rounds else "")
    if sheet.has_unit_costs:
        _write_rounds(sheet, trail.cost_rounds, "presses at most {}", "one with {}")
    else:
        _write_rounds(sheet, trail.cost_rounds, "cost at most {}", "one that costs {}")
    sheet.say(_conclusion_of_rounds(sheet, trail.cost_rounds))


def _write_rounds(sheet: Sheet, rounds: Sequence[Round], asked: str, found: str) -> None:
    rows = [
        (
            str(number),
            "any solution" if each.at_most is None else asked.format(f"{each.at_most:,}"),
            "there is none" if each.found is None else found.format(f"{each.found:,}"),
        )
        for number, each in enumerate(rounds, 1)
    ]
    kept, cut = with_middle_cut(rows, MOST_ROUNDS, "round")
    sheet.table([("round", "asked for", "reply"), *kept] if rows else [])
    sheet.say(cut)


def _conclusion_of_rounds(sheet: Sheet, rounds: Sequence[Round]) -> str:
    result, evidence = sheet.result, sheet.result.evidence
    if result.status == "unsolvable":
        return "That reply is a proof: the solver has ruled out every choice of presses."
    if result.status != "optimal" and not evidence.only_tie_is_open:
        return f"Then {evidence.reason}, so no round has proved what is cheapest."
    if rounds and rounds[-1].found is None:
        return "The last reply is a proof that nothing is cheaper than the solution before it."
    return "No more rounds are needed, since the rules alone allow nothing cheaper."


def _write_enumeration(sheet: Sheet) -> None:
    result, trail = sheet.result, sheet.result.trail
    sheet.step("Trying everything")
    if result.status not in PROVED:
        sheet.say(f"Enumeration tries every possibility, but {result.evidence.reason} before it was done.")
    elif trail.vectors:
        ending = "None of them works." if result.status == "unsolvable" else "Of those that work, it took the best."
        sheet.say(
            "The order of presses makes no difference, only how often each switch is pressed. Without presses that",
            f"are plainly wasted, that leaves {plural(trail.vectors, 'choice')}. Enumeration tried every one. {ending}",
        )
    else:
        _write_sweeps(sheet, trail.sweeps)


def _write_sweeps(sheet: Sheet, sweeps: Sequence[int]) -> None:
    result, problem = sheet.result, sheet.problem
    method = "Enumeration works back from the goal. It undoes every press on every board that it has reached so far."
    if result.cost == 0:
        sheet.say(method, "This board was among the first, which need no press.")
    elif problem.quotas or problem.closest or not sheet.has_unit_costs:  # then a board may come up in several sweeps
        ending = "This board never came up." if result.cost is None else "By then this board's cost could not fall."
        times = f"It did that on a board {plural(sum(sweeps), 'time')}, in {plural(len(sweeps), 'sweep')}."
        sheet.say(method, "For each board, it keeps the least cost that it has found.", times, ending)
    else:
        sheet.say(method, "That lists the boards that need 1 press, then the new ones that need 2, and so on:")
        rows = [(f"{presses:,}", f"{boards:,}") for presses, boards in enumerate(sweeps[: result.cost])]
        kept, cut = with_middle_cut(rows, MOST_SWEEPS, "row")
        sheet.table([("presses needed", "boards"), *kept])
        listed = f"This board is not one of those {sum(sweeps[: result.cost]):,}"
        if result.cost is None:
            sheet.say(cut, f"Then no new board turned up. {listed}, so it has no solution.")
        else:
            sheet.say(
                cut,
                f"{listed}, so it needs at least {result.cost:,}. It turned up one press later.",
            )
