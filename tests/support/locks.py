"""Random puzzles with every rule of play mixed, and a brute force that uses only the public attributes."""

import heapq
import random
from collections import Counter
from itertools import product

from hypothesis import strategies as st

from flipkit import Backward, Puzzle

TWO_DIALS = Puzzle.from_switches(
    {"a": {"dial": 253}, "b": {"dial": -323}, "c": {"other": 1}}, states=360, costs={"a": 302, "b": 2}, goal=[268, 1]
)


def sizes(puzzle):
    return (puzzle.states,) * len(puzzle.lights) if isinstance(puzzle.states, int) else puzzle.states


def moves(puzzle):
    unlocked = [switch for switch in puzzle.switches if switch not in puzzle.locked]
    return [move for s in unlocked for move in ([s, Backward(s)] if s in puzzle.reversible else [s])]


def pressed(puzzle, board, move):
    """The board after the move, or None if it cannot be made."""
    switch, sign = (move.label, -1) if isinstance(move, Backward) else (move, 1)
    states = dict(zip(puzzle.lights, board, strict=True))
    if puzzle.lit_only and not states[switch]:
        return None
    for light, edge in puzzle.graph[switch].items():
        states[light] += sign * edge["step"]
    wrapped = tuple(state % k for state, k in zip(states.values(), sizes(puzzle), strict=True))
    return None if puzzle.ends == "stop" and wrapped != tuple(states.values()) else wrapped


def missed(puzzle, board):
    goal = [min(board, key=lambda s: (-board.count(s), s))] * len(board) if puzzle.goal == "uniform" else puzzle.goal
    return tuple(light for light, s, g in zip(puzzle.lights, board, goal, strict=True) if g not in (None, s))


def cost_of(puzzle, move):
    return puzzle.costs[getattr(move, "label", move)]


class Play:
    """A game's positions are its boards. A subclass may keep more in them."""

    def first(self, board):
        return board

    def after(self, puzzle, position, move):
        return pressed(puzzle, position, move)

    def end(self, position):
        """The board, if a solution may end here."""
        return position


PLAIN_PLAY = Play()


def reachable(puzzle, start, play=PLAIN_PLAY):
    """Each position's least cost from the start, and the positions and moves that lead to it at that cost."""
    if (first := play.first(start)) is None:
        return {}, {}
    costs, ways, waiting = {first: 0}, {first: []}, [(0, first)]
    while waiting:
        cost, position = heapq.heappop(waiting)
        for at, move in enumerate(moves(puzzle)) if cost == costs[position] else ():
            if (after := play.after(puzzle, position, move)) is not None:
                if (total := cost + cost_of(puzzle, move)) < costs.get(after, total + 1):
                    costs[after], ways[after] = total, []
                    heapq.heappush(waiting, (total, after))
                if total == costs[after]:
                    ways[after].append((position, at))
    return costs, ways


def brute_force(puzzle, start, most=6, play=PLAIN_PLAY):
    """The first few cheapest solutions in tie-break order, each as its cost, presses and missed lights."""
    costs, ways = reachable(puzzle, start, play)
    scores = {end: (len(missed(puzzle, play.end(end))), cost) for end, cost in costs.items() if play.end(end)}
    best = min(scores.values(), default=None)
    if best is None or (best[0] and not puzzle.closest):
        return []
    all_moves, found = moves(puzzle), {play.first(start): {()}}
    for position in sorted((position for position in costs if costs[position] <= best[1]), key=costs.get)[1:]:
        walks = {(*walk, at) for before, at in ways[position] for walk in found[before]}
        found[position] = set(sorted(walks)[:most]) if puzzle.ordered else {tuple(sorted(walk)) for walk in walks}

    def rank(entry):
        return entry[0] if puzzle.tie_break == "presses" else [Counter(entry[0])[at] for at in range(len(all_moves))]

    ends = sorted(((walk, play.end(end)) for end in scores if scores[end] == best for walk in found[end]), key=rank)
    misses = (lambda board: missed(puzzle, board)) if puzzle.closest else lambda _: None
    return [(best[1], tuple(all_moves[at] for at in walk), misses(board)) for walk, board in ends[:most]]


def random_lock(seed, boards=400):
    rng = random.Random(seed)

    def chance(share):
        return rng.random() < share

    lights = rng.randint(1, 6)
    top = max(2, min(int(boards ** (1 / lights)), rng.choice([4, 9, 400])))
    states = [rng.randint(2, top) for _ in range(lights)] if chance(0.4) else rng.randint(2, top)
    stops, lit_only = chance(0.4), chance(0.2)
    rules = {"states": states, "ends": "stop" if stops else "wrap", "lit_only": lit_only, "closest": chance(0.3)}
    if chance(0.25):
        size = rng.choice([(rows, lights // rows) for rows in (1, 2, 3) if lights % rows == 0])
        puzzle = Puzzle.from_grid(
            size, toggles=rng.choice(["self+adjacent", "row+column", "row", "lines"][: 4 - lit_only]), **rules
        )
    else:
        signs = [rng.choice([[1], [-1]]) if stops and chance(0.8) else [1, -1] for _ in range(lights)]
        names = range(lights) if lit_only else range(rng.randint(1, 5))
        steps = [0, 1, 1, 1, 1, 2, 3, top - 1, top + 1]
        effects = {
            j: {i: rng.choice(signs[i]) * rng.choice(steps) for i in range(lights) if chance(0.55)} for j in names
        }
        puzzle = Puzzle.from_switches(effects, lights=range(lights), **rules)
    goal = [None if chance(0.2) else rng.randrange(k) for k in sizes(puzzle)]
    puzzle = puzzle.replace(
        goal=rng.choice([0, goal, goal, "uniform" if isinstance(puzzle.states, int) else goal]),
        reversible=rng.choice([False, False, True, [switch for switch in puzzle.switches if chance(0.5)]]),
        costs={switch: rng.randint(1, rng.choice([3, 3, 1000, 10**6])) for switch in puzzle.switches}
        if chance(0.4)
        else {},
        locked=[switch for switch in puzzle.switches if chance(0.1)],
    )
    puzzle = puzzle.replace(tie_break="counts") if not puzzle.ordered and chance(0.4) else puzzle
    drawn = [tuple(rng.randrange(k) for k in sizes(puzzle)) for _ in range(rng.choice([1, 6, 6]))]
    solvable = (board for board in drawn if any(not missed(puzzle, end) for end in reachable(puzzle, board)[0]))
    return puzzle, next(solvable, drawn[0])


def every_board(puzzle):
    return list(product(*map(range, sizes(puzzle))))


def locks(boards=400):
    return st.integers(0, 2**32).map(lambda seed: random_lock(seed, boards))
