"""Seeded levels like Shapeshifter's, made by dropping random pieces on a clear board."""

import random

from locks import Lock, added

LEVELS = 5  # for each size and number of pieces
BOARDS = {(6, 3): [8, 12, 16, 20], (10, 4): [8, 12, 16, 20, 24, 28], (14, 5): [8, 12, 16, 20, 24, 28, 32, 36, 40]}


def _piece(rng: random.Random, side: int) -> set[tuple[int, int]]:
    """Cells that are grown one neighbour at a time, within a square of this side, and moved to its top left corner."""
    cells, size = {(rng.randrange(side), rng.randrange(side))}, rng.randint(2, side * side // 2 + 1)
    while len(cells) < size:
        (row, column), (down, right) = rng.choice(sorted(cells)), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if 0 <= row + down < side and 0 <= column + right < side:
            cells.add((row + down, column + right))
    top, left = map(min, zip(*cells, strict=True))
    return {(row - top, column - left) for row, column in cells}


def level(side: int, states: int, count: int, seed: int) -> Lock:
    rng, board, pictures, effects, places = random.Random(seed), [0] * side * side, [], [], []
    for _ in range(count):
        cells = _piece(rng, min(side - 2, 5))
        height, width = (max(axis) + 1 for axis in zip(*cells, strict=True))
        pictures.append("/".join("".join(".x"[(r, c) in cells] for c in range(width)) for r in range(height)))
        corners = [top * side + left for top in range(side - height + 1) for left in range(side - width + 1)]
        places.append(range(len(effects), len(effects) + len(corners)))
        effects += [[(corner + row * side + column, 1) for row, column in sorted(cells)] for corner in corners]
        board = [state % states for state in added(board, effects[rng.choice(places[-1])], -1)]
    rules = "quotas: [{each: piece, exactly: 1}]\ntie-break: any\n"
    declaration = f"grid: {side}\nstates: {states}\npieces: {pictures}\n{rules}"
    return Lock(declaration, effects, [board], side, states, 0, tuple(places))
