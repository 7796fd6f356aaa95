"""The seeded locks that the benchmarks time. Like the other problems, they are built without flipkit."""

import random
from collections.abc import Callable
from typing import NamedTuple

from problems import plus

BOARDS = 10  # of each puzzle but Berlekamp's

Effect = list[tuple[int, int]]  # a switch's lights, each with its step


class Lock(NamedTuple):
    declaration: str  # the puzzle file
    effects: list[Effect]
    boards: list[list[int]]
    width: int  # of a row of board text
    states: int
    goal: int  # of every light
    pieces: tuple[range, ...] = ()  # the switches that are each piece's places


def _stopping(rules: str, effects: list[Effect], boards: list[list[int]], states: int, goal: int) -> Lock:
    lights = len(boards[0])
    switches = "".join(f"  s{at}: {dict(effect)}\n" for at, effect in enumerate(effects))
    declaration = f"states: {states}\nends: stop\n{rules}goal: {goal}\nlights: {list(range(lights))}\n"
    return Lock(f"{declaration}switches:\n{switches}", effects, boards, lights, states, goal)


def added(board: list[int], effect: Effect, times: int) -> list[int]:
    steps = dict(effect)
    return [state + times * steps.get(light, 0) for light, state in enumerate(board)]


def sliders(n: int) -> Lock:
    """Each has seven notches, and drags up to two others. A board is a random walk from the goal."""
    rng, boards = random.Random(3), []
    effects = [
        list(({other: rng.choice([-1, 1]) for other in rng.sample(range(n), rng.randint(1, 2))} | {own: 1}).items())
        for own in range(n)
    ]
    for _ in range(BOARDS):
        board = [3] * n
        for _ in range(2000):
            moved = added(board, rng.choice(effects), rng.choice([-1, 1]))
            board = moved if min(moved) >= 0 and max(moved) < 7 else board
        boards.append(board)
    return _stopping("reversible: true\n", effects, boards, 7, 3)


def counters(n: int) -> Lock:
    """There are three more switches than counters. Boards share a goal, so each starts its totals short of that."""
    rng, boards, goal = random.Random(3), [], 30 * (n + 3)
    effects = [[(light, 1) for light in rng.sample(range(n), rng.randint(1, n - 1))] for _ in range(n + 3)]
    for _ in range(BOARDS):
        board = [goal] * n
        for effect in effects:
            board = added(board, effect, -rng.randint(0, 30))
        boards.append(board)
    return _stopping("", effects, boards, goal + 1, goal)


def lit_only(n: int) -> Lock:
    """A board is legal presses undone from the goal, and undoing a press lights its own button."""
    rng, effects, boards = random.Random(3), [[(light, 1) for light in own] for own in plus(n)], []
    for _ in range(BOARDS):
        board = [0] * n * n
        for _ in range(200):
            if not board[switch := rng.randrange(n * n)]:
                board = [state % 2 for state in added(board, effects[switch], 1)]
        boards.append(board)
    return Lock(f"grid: {n}\nlit-only: true\n", effects, boards, n, 2, 0)


def berlekamp(n: int) -> Lock:
    rng = random.Random(3)
    lines = [range(r * n, r * n + n) for r in range(n)] + [range(c, n * n, n) for c in range(n)]
    effects, board = [[(light, 1) for light in line] for line in lines], [rng.randrange(2) for _ in range(n * n)]
    return Lock(f"grid: {n}\ntoggles: lines\nclosest: true\n", effects, [board], n, 2, 0)


class Kind(NamedTuple):
    make: Callable[[int], Lock]
    sizes: list[int]
    peer: str
    model: str  # in lock_peers.py


LOCKS = {
    "Linked sliders": Kind(sliders, [4, 6, 8], "breadth-first search", "sliders"),
    "Counters": Kind(counters, [6, 10, 20], "CP-SAT", "counters"),
    "Lit-only Lights Out": Kind(lit_only, [3, 4, 5], "breadth-first search", "lit-only"),
    "Berlekamp's game": Kind(berlekamp, [6, 10, 16, 24], "CP-SAT", "berlekamp"),
}
