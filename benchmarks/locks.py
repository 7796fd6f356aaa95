"""The seeded locks that the benchmarks time. Like the other problems, they are built without flipkit."""

import random
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from problems import plus

BOARDS = 10  # of each puzzle but Berlekamp's and the pieces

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


def _added(board: list[int], effect: Effect, times: int) -> list[int]:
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
            moved = _added(board, rng.choice(effects), rng.choice([-1, 1]))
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
            board = _added(board, effect, -rng.randint(0, 30))
        boards.append(board)
    return _stopping("", effects, boards, goal + 1, goal)


def lit_only(n: int) -> Lock:
    """A board is legal presses undone from the goal, and undoing a press lights its own button."""
    rng, effects, boards = random.Random(3), [[(light, 1) for light in own] for own in plus(n)], []
    for _ in range(BOARDS):
        board = [0] * n * n
        for _ in range(200):
            if not board[switch := rng.randrange(n * n)]:
                board = [state % 2 for state in _added(board, effects[switch], 1)]
        boards.append(board)
    return Lock(f"grid: {n}\nlit-only: true\n", effects, boards, n, 2, 0)


def berlekamp(n: int) -> Lock:
    rng = random.Random(3)
    lines = [range(r * n, r * n + n) for r in range(n)] + [range(c, n * n, n) for c in range(n)]
    effects, board = [[(light, 1) for light in line] for line in lines], [rng.randrange(2) for _ in range(n * n)]
    return Lock(f"grid: {n}\ntoggles: lines\nclosest: true\n", effects, [board], n, 2, 0)


def _piece(rng: random.Random, side: int) -> set[tuple[int, int]]:
    """Cells that are grown one neighbour at a time, within a square of this side, and moved to its top left corner."""
    cells, size = {(rng.randrange(side), rng.randrange(side))}, rng.randint(side, side * side * 2 // 3)
    while len(cells) < size:
        (row, column), (down, right) = rng.choice(sorted(cells)), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if 0 <= row + down < side and 0 <= column + right < side:
            cells.add((row + down, column + right))
    top, left = map(min, zip(*cells, strict=True))
    return {(row - top, column - left) for row, column in cells}


def pieces(n: int, count: int) -> Lock:
    """A level like Shapeshifter's: an n x n grid, 3 states, and pieces that are each put down exactly once."""
    rng, board, pictures, effects, places = random.Random(3), [0] * n * n, [], [], []
    for _ in range(count):
        cells = _piece(rng, min(n - 1, 4))
        height, width = (max(axis) + 1 for axis in zip(*cells, strict=True))
        pictures.append("/".join("".join(".x"[(r, c) in cells] for c in range(width)) for r in range(height)))
        corners = [top * n + left for top in range(n - height + 1) for left in range(n - width + 1)]
        places.append(range(len(effects), len(effects) + len(corners)))
        effects += [[(corner + row * n + column, 1) for row, column in sorted(cells)] for corner in corners]
        board = [state % 3 for state in _added(board, effects[rng.choice(places[-1])], -1)]
    declaration = f"grid: {n}\nstates: 3\npieces: {pictures}\nquotas: [{{each: piece, exactly: 1}}]\n"
    return Lock(declaration, effects, [board], n, 3, 0, tuple(places))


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
    "Pieces on 4x4": Kind(partial(pieces, 4), [8, 16, 24], "CP-SAT", "pieces"),
    "Pieces on 6x6": Kind(partial(pieces, 6), [6, 8, 10, 12, 14, 16], "CP-SAT", "pieces"),
}
