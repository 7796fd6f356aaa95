"""Random puzzles with every option mixed, and an oracle that uses only the public graph."""

from collections import Counter
from itertools import product

import networkx as nx
from hypothesis import strategies as st

from flipkit import Puzzle
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits


def stop_once_found(monkeypatch, stop):
    """Make the first check of the limits after any solution is found raise `stop`."""

    def check(limits):
        raise stop

    def found(*arguments, real=Best.found):
        real(*arguments)
        monkeypatch.setattr(Limits, "check", check)

    monkeypatch.setattr(Best, "found", found)


def after(puzzle, board, presses):
    states = dict(zip(puzzle.lights, board, strict=True))
    for switch in presses:
        for light, edge in puzzle.graph[switch].items():
            states[light] = (states[light] + edge["step"]) % puzzle.states
    return tuple(states.values())


def is_goal(puzzle, board):
    if puzzle.goal == "uniform":
        return len(set(board)) == 1
    return all(wanted in (None, state) for wanted, state in zip(puzzle.goal, board, strict=True))


def every_press_list(puzzle):
    unlocked = [switch for switch in puzzle.switches if switch not in puzzle.locked]
    for counts in product(range(puzzle.states), repeat=len(unlocked)):
        yield tuple(Counter(dict(zip(unlocked, counts, strict=True))).elements())


def cost_of(puzzle, presses):
    return sum(puzzle.costs[switch] for switch in presses)


def is_certificate(puzzle, board, weights):
    k = puzzle.states
    for switch in set(puzzle.switches) - puzzle.locked:
        if sum(weights.get(light, 0) * edge["step"] for light, edge in puzzle.graph[switch].items()) % k:
            return False
    row = [weights.get(light, 0) for light in puzzle.lights]
    if puzzle.goal == "uniform":
        return sum(row) % k == 0 and sum(w * state for w, state in zip(row, board, strict=True)) % k != 0
    triples = list(zip(row, board, puzzle.goal, strict=True))
    free = any(w for w, _, wanted in triples if wanted is None)
    return not free and sum(w * (state - wanted) for w, state, wanted in triples if w) % k != 0


@st.composite
def _wired(draw, k, most):
    lights = draw(st.integers(1, most + 1))
    steps = st.dictionaries(st.integers(0, lights - 1), st.integers(-k, k))
    switches = {f"s{j}": draw(steps) for j in range(draw(st.integers(1, most)))}
    return Puzzle.from_switches(switches, lights=range(lights), states=k)


@st.composite
def _cells(draw, k, most):
    rows = draw(st.integers(1, min(most, 4)))
    columns = draw(st.integers(1, most // rows))
    rule = {"wrap": draw(st.sampled_from([False, True, "horizontal", "vertical"])), "states": k}
    if draw(st.booleans()):
        names = st.sampled_from(["self", "adjacent", "diagonal", "knight", "row", "column"])
        rule["toggles"] = "+".join(draw(st.lists(names, min_size=1, max_size=3)))
    else:
        digits = draw(st.text(".123469", min_size=9, max_size=9).filter(lambda text: text.strip(".")))
        rule["stencil"] = [digits[:3], digits[3:6], digits[6:]]
    if draw(st.booleans()):
        return Puzzle.from_grid((rows, columns), **rule)
    picture = st.lists(st.text("o.", min_size=columns, max_size=columns), min_size=rows, max_size=rows)
    return Puzzle.from_shape(draw(picture.filter(lambda lines: "o" in "".join(lines))), **rule)


@st.composite
def _graph(draw, k, most):
    nodes, seed = draw(st.integers(1, most)), draw(st.integers(0, 999))
    graph = nx.gnp_random_graph(nodes, 0.4, seed, directed=draw(st.booleans()))
    return Puzzle.from_graph(graph, states=k, toggles=draw(st.sampled_from(["adjacent", "self+adjacent"])))


@st.composite
def puzzles(draw, vectors=2**14, states=range(2, 13)):
    """A puzzle with at most that many press vectors."""
    k = draw(st.sampled_from(states))
    most = max(n for n in range(1, 30) if k**n <= vectors or n == 1)
    layouts = [_wired(k, most), _cells(k, most), _graph(k, most)]
    if most >= 7:
        layouts.append(st.sampled_from([Puzzle.from_hex(2, states=k), Puzzle.from_cube(1, states=k)]))
    puzzle = draw(st.one_of(layouts))
    switch, size = st.sampled_from(puzzle.switches), len(puzzle.lights)
    goals = st.lists(st.none() | st.integers(0, k - 1), min_size=size, max_size=size)
    return puzzle.replace(
        costs=draw(st.dictionaries(switch, st.integers(1, 4) | st.integers(1, 1000))),
        locked=draw(st.lists(switch, max_size=2)),
        goal=draw(st.sampled_from([None, "uniform"]) | goals),
        tie_break=draw(st.sampled_from(["presses", "counts"])),
    )


@st.composite
def boards(draw, puzzle):
    """Any board, or one that can be solved."""
    k, size = puzzle.states, len(puzzle.lights)
    board = draw(st.lists(st.integers(0, k - 1), min_size=size, max_size=size))
    if draw(st.integers(0, 3)) == 0:
        return tuple(board)
    goal = [board[0]] * size if puzzle.goal == "uniform" else puzzle.goal
    goal = [state if wanted is None else wanted for wanted, state in zip(goal, board, strict=True)]
    unlocked = [switch for switch in puzzle.switches if switch not in puzzle.locked]
    return after(puzzle, goal, [switch for switch in unlocked for _ in range(draw(st.integers(0, k - 1)))])


@st.composite
def problems(draw, **options):
    puzzle = draw(puzzles(**options))
    return puzzle, draw(boards(puzzle))
