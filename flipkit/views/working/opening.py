"""The puzzle, as the working begins by setting it out."""

import numpy as np

from flipkit.model.errors import printable
from flipkit.model.rulebook import sentences
from flipkit.model.symbols import ANY
from flipkit.views.terminal import SQUARE
from flipkit.views.working.sheet import INDENT, MOST_EDGES, WIDTH, Figure, Sheet, first_few, wrapped

MOST_SHOWN = 12  # switches or pieces


def write_puzzle(sheet: Sheet, heading: str) -> None:
    problem = sheet.problem
    sheet.say(printable(heading))
    figures = [sheet.board_figure("the board", sheet.board)]
    if sheet.goal_state is None and not problem.uniform:
        figures.append(sheet.board_figure("the goal", problem.goal))
    if tile_at := sheet.layout.tile_at:
        figures += sheet.character_figures("the tiles", tile_at)
    effects = [_effect_figure(sheet, switch) for switch in _switches_to_show(sheet)]
    sheet.show([*figures, *effects])
    is_marked = any(SQUARE in line for figure in effects for line in figure.lines)
    sheet.say(_names(sheet), _effect(sheet, is_marked), _goal(sheet), *_other_rules(sheet))
    sheet.say("The board is too large to draw, so each picture shows its top left corner." if sheet.is_cropped else "")
    rules = [line for note in sentences(sheet.puzzle) for line in wrapped(printable(note), WIDTH - len(INDENT), INDENT)]
    names_states = sheet.puzzle.constraints and problem.minds_every_board
    is_drawn_otherwise = names_states and sheet.state(1) != printable(sheet.puzzle.symbols[1])
    if is_drawn_otherwise:
        sheet.say(f"In these rules, 0 is {sheet.state(0)} and 1 is {sheet.state(1)} in the pictures.")
    sheet.lines(rules, INDENT)


def _switches_to_show(sheet: Sheet) -> list[int]:
    """All that do something of their own, if they are few. Otherwise, the first that changes the most lights."""
    problem, layout = sheet.problem, sheet.layout
    if not problem.moves or problem.wiring.size > MOST_EDGES:
        return []
    if 0 < len(layout.pieces) <= MOST_SHOWN:
        return [places.start for places in layout.pieces.values() if places]
    if layout.kind == "switches" and problem.switches <= MOST_SHOWN:
        return list(np.flatnonzero(~problem.locked).tolist())
    return [int(np.where(problem.locked, -1, np.bincount(problem.edges.switch, minlength=problem.switches)).argmax())]


def _effect_figure(sheet: Sheet, switch: int) -> Figure:
    problem = sheet.problem
    name = sheet.switch(switch) if sheet.layout.pieces else f"switch {sheet.switch(switch)}"
    lights, steps = problem.effect(switch)
    effect = np.zeros(problem.lights, np.int64)
    effect[lights] = steps if problem.stops else np.fmod(steps, problem.states[lights])
    if problem.modulus == 2 and not problem.stops:
        return sheet.light_figure(f"{name} flips", abs(effect))
    return sheet.light_figure(f"{name} adds", effect, as_numbers=True)


def _names(sheet: Sheet) -> str:
    layout = sheet.layout
    if layout.pieces:
        return "Each cell is a light. A switch puts a piece down; after the @ come the row and column of its corner."
    if not layout.rows:
        return "Each light is a switch too." if layout.cells_are_switches else ""
    what = "a light and a switch" if layout.cells_are_switches else "a light"
    place = {"cube": "face, row and column", "hex": "row and its place in the row"}.get(layout.kind, "row and column")
    return f"Each cell is {what}, named by its {place}."


def _effect(sheet: Sheet, is_marked: bool) -> str:
    problem = sheet.problem
    if problem.modulus == 2 and not problem.stops:
        example = f", such as those marked {SQUARE}" if is_marked else ""
        return f"Pressing a switch flips some lights{example}."
    most = problem.distinct_states[-1]
    if len(problem.distinct_states) > 1:
        states = first_few((f"{sheet.light(at)}={k}" for at, k in enumerate(problem.states)), problem.lights)
        counted = f"The lights differ in how many states they have: {states}."
    elif all(sheet.state(state) == str(state) for state in range(most)):
        counted = f"A light has the states 0 to {most - 1:,}."
    else:
        counted = f"A light has {most:,} states: {first_few(map(sheet.state, range(most)), most)}."
    wrapping = "" if problem.stops else ", and after the last comes the first again"
    return f"{counted} Pressing a switch adds steps to the states of some lights{wrapping}."


def _goal(sheet: Sheet) -> str:
    problem = sheet.problem
    if problem.uniform:
        goal = "The goal is to make all the lights alike."
    elif sheet.goal_state is not None:
        goal = f"The goal is {sheet.state(sheet.goal_state)} on every light."
    else:
        goal = "A light is wrong while it differs from the goal"
        goal += ", in which ? is any state." if (problem.goal == ANY).any() else "."
    return goal


def _other_rules(sheet: Sheet) -> list[str]:
    problem = sheet.problem
    rules = []
    if problem.switches and (problem.modulus > 2 or problem.stops or problem.quotas):
        rules.append(f"We write {sheet.presses(0, 2)} for 2 presses of switch {sheet.switch(0)}.")
    if len(locked := np.flatnonzero(problem.locked)):
        rules.append(f"No press is allowed on {first_few(map(sheet.switch, locked), len(locked))}.")
    if problem.reversible.any():
        rules.append("A backward press subtracts, and is written with a ' or a minus.")
    if len(dear := np.flatnonzero(problem.costs != 1)):
        costs = first_few((f"{sheet.switch(switch)}={problem.costs[switch]:,}" for switch in dear), len(dear))
        rules.append(f"A press costs 1, except for these switches: {costs}.")
    else:
        rules.append("The cheapest solution is the one with the fewest presses.")
    return rules
