"""The seeded problems that the benchmarks time. They are built here, without flipkit, so that it can be checked."""

import random
from collections.abc import Callable
from itertools import product
from typing import NamedTuple


class Problem(NamedTuple):
    declaration: str  # the puzzle file
    effects: list[list[int]]  # each switch's lights, less those whose goal is ?
    boards: list[list[int]]
    width: int  # of a row of board text
    states: int = 2
    costs: list[int] | None = None  # of each switch, unless all are 1


def _scrambled(effects: list[list[int]], lights: int, states: int = 2) -> list[list[int]]:
    rng, board = random.Random(1), [0] * lights
    for effect in effects:
        count = rng.randrange(states)
        for light in effect:
            board[light] = (board[light] + count) % states
    return [board]


def plus(n: int) -> list[list[int]]:
    steps = (0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)
    return [
        [(r + down) * n + c + right for down, right in steps if 0 <= r + down < n and 0 <= c + right < n]
        for r, c in product(range(n), repeat=2)
    ]


def _wired(effects: list[list[int]], lights: int) -> Problem:
    switches = "".join(f"  s{at}: {effect}\n" for at, effect in enumerate(effects))
    return Problem(
        f"lights: {list(range(lights))}\nswitches:\n{switches}", effects, _scrambled(effects, lights), lights
    )


def all_on(n: int) -> Problem:
    return Problem(f"grid: {n}\n", plus(n), [[1] * n * n], n)


def lights_out(n: int) -> Problem:
    effects = plus(n)
    return Problem(f"grid: {n}\n", effects, _scrambled(effects, n * n), n)


def row_column(n: int, states: int = 2) -> Problem:
    effects = [sorted({*range(r * n, r * n + n), *range(c, n * n, n)}) for r, c in product(range(n), repeat=2)]
    declaration = f"grid: {n}\ntoggles: row+column\nstates: {states}\n"
    return Problem(declaration, effects, _scrambled(effects, n * n, states), n, states)


def every_4x4(times: int) -> Problem:
    return row_column(4)._replace(boards=[list(board) for board in product((0, 1), repeat=16)] * times)


def free_lights(n: int) -> Problem:
    rng = random.Random(2)
    free = [rng.random() < 0.5 for _ in range(n * n)]
    effects = [[light for light in effect if not free[light]] for effect in plus(n)]
    goal = "".join("?" if is_free else "0" for is_free in free)
    return Problem(f'grid: {n}\ngoal: "{goal}"\n', effects, _scrambled(effects, n * n), n)


def pairs(lights: int) -> Problem:
    rng = random.Random(2)
    return _wired([rng.sample(range(lights), 2) for _ in range(3 * lights)], lights)


def _priced(problem: Problem, costs: list[int]) -> Problem:
    listed = ", ".join(f"s{at}: {cost}" for at, cost in enumerate(costs))
    return problem._replace(declaration=f"{problem.declaration}costs: {{{listed}}}\n", costs=costs)


def decoding(side: int) -> Problem:
    """As in decoding a code: a cube of lights, many small local switches of unequal cost, and a few of them pressed."""
    rng, cells = random.Random(2), list(product(range(side), repeat=3))
    number = {cell: at for at, cell in enumerate(cells)}
    found = {(number[cell],) for cell in cells if cell[0] in (0, side - 1)}
    for x, y, z in cells:
        block = [number[cell] for cell in product((x, x + 1), (y, y + 1), (z, z + 1)) if cell in number]
        for _ in range(12):
            found.add(tuple(sorted(rng.sample(block, min(len(block), rng.randint(2, 4))))))
    effects, board = [list(effect) for effect in sorted(found)], [0] * len(cells)
    for effect in rng.sample(effects, 2 * side):
        for light in effect:
            board[light] ^= 1
    return _priced(_wired(effects, len(cells))._replace(boards=[board]), [rng.randint(400, 900) for _ in effects])


def corner_rectangles(side: int) -> Problem:
    """A press flips the rectangle between a cell and one corner of the board. Each corner has its own price."""
    effects, costs = [], []
    for row, column in product(range(side), repeat=2):
        sides = product([range(row + 1), range(row, side)], [range(column + 1), range(column, side)])
        for price, (rows, columns) in enumerate(sides, 1):
            effects.append([r * side + c for r in rows for c in columns])
            costs.append(price)
    return _priced(_wired(effects, side * side), costs)


def dense(lights: int, switches: int) -> Problem:
    rng = random.Random(2)
    return _wired([[light for light in range(lights) if rng.random() < 0.5] for _ in range(switches)], lights)


def tree(nodes: int) -> Problem:
    rng, effects = random.Random(2), [[node] for node in range(nodes)]
    for node in range(1, nodes):
        parent = rng.randrange(node)
        effects[node].append(parent)
        effects[parent].append(node)
    return _wired(effects, nodes)


# For the comparison: what a size means, the problem of each size, and the sizes.
FAMILIES: dict[str, tuple[str, Callable[[int], Problem], list[int]]] = {
    "Lights Out, all on": ("side", all_on, [5, 9, 14, 19, 30, 39]),
    "Row+column, scrambled": ("side", row_column, [4, 5, 7, 9, 15, 25, 31]),
    "Lights Out, half the goal ?": ("side", free_lights, [6, 12, 24, 40]),
    "Two lights a switch": ("lights", pairs, [20, 80, 300]),
    "Weighted decoding": ("side", decoding, [3, 5, 7]),
    "Corner rectangles": ("side", corner_rectangles, [4, 6, 8]),
}

# For flipkit alone.
WORKLOADS: dict[str, Callable[[], Problem]] = {
    "one 4x4 row+column board": lambda: row_column(4),
    "all 65,536 of them, from one file": lambda: every_4x4(1),
    "the same ten times over": lambda: every_4x4(10),
    "61x61 Lights Out, all on (2^40 solutions)": lambda: all_on(61),
    "9x9 row+column, 4 states (4^16 solutions)": lambda: row_column(9, 4),
    "a random tree of 100,000 nodes": lambda: tree(100_000),
    "32 lights, 200 dense switches": lambda: dense(32, 200),
    "50 lights, 100 dense switches": lambda: dense(50, 100),
    "200x200 Lights Out, scrambled": lambda: lights_out(200),
    "1000x1000 Lights Out, scrambled": lambda: lights_out(1000),
}

# For the checker.
PROOFS: dict[str, Callable[[], Problem]] = {
    "19x19 Lights Out, all on": lambda: all_on(19),
    "30x30 Lights Out, all on": lambda: all_on(30),
    "39x39 Lights Out, all on": lambda: all_on(39),
    "25x25 row+column, scrambled": lambda: row_column(25),
    "50x50 row+column, scrambled": lambda: row_column(50),
    "9x9 row+column, 4 states": lambda: row_column(9, 4),
    "24x24 Lights Out, half the goal ?": lambda: free_lights(24),
}
