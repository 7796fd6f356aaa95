"""One pass of beam search.

The pieces go down one at a time. After each, the search keeps only the boards that the remaining pieces are likeliest
to clear. How many it keeps is its **width**. A board is a row of needs, and its score is a sum over its windows.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from flipkit.backends.algebra.modular import add, scale
from flipkit.backends.algebra.pieces.beliefs import Beliefs
from flipkit.backends.algebra.pieces.keys import Keys
from flipkit.backends.algebra.pieces.windows import Windows
from flipkit.backends.shared.work import Work, Worked
from flipkit.model.layout import Array

BLOCK = 2048  # boards that one thread scores at a time, so that their scores stay in its cache
SLICE = 8 * BLOCK  # boards between yields
SCORES_A_SLICE = 2**22  # at most, so a slice has fewer boards if a piece has very many places
LEAST_BELIEF = 0.01  # that a place must have to be tried, over the square root of the width

Map = Callable[[Callable[[Array], Array], Iterable[Array]], Iterable[Array]]  # `map`, or that of a pool of threads


def search(
    pieces: list[Array], needs: Array, k: int, beliefs: Beliefs, width: int, map_: Map
) -> Work[list[int] | None]:
    """A place for each piece that together meet the needs, or None if the search lost every such way."""
    keys = Keys(len(needs), k)
    boards, board_keys = needs[None], keys.of(needs[None])
    history = []
    for piece, (effects, belief) in enumerate(zip(pieces, beliefs.of_piece, strict=True)):
        tried = np.flatnonzero(belief >= min(LEAST_BELIEF / width**0.5, belief.max()))
        undone = scale(effects[tried], k - 1, k)
        highest = yield from _highest(boards, beliefs.windows, beliefs.scores(piece, tried), width, map_)
        parents, places = np.divmod(highest, len(tried))
        board_keys, distinct = np.unique(keys.add(board_keys[parents], keys.of(undone)[places]), return_index=True)
        parents, places = parents[distinct].astype(np.int32), places[distinct].astype(np.int32)
        history.append((tried, parents, places))
        children = np.empty((len(parents), len(needs)), np.uint8)
        for first in range(0, len(children), SLICE):
            some = slice(first, first + SLICE)
            children[some] = add(boards[parents[some]], undone[places[some]], k)
            yield None
        boards = children
    if boards[0].any():  # the keys are sorted, and a cleared board's is 0
        return None
    board, way = 0, []
    for tried, parents, places in reversed(history):
        way.append(int(tried[places[board]]))
        board = parents[board]
    return way[::-1]


def _scores(windows: Windows, table: Array, boards: Array) -> Array:
    """For each board and place, the score of the board that the piece would leave there."""
    scores = np.zeros((len(boards), table.shape[2]), np.uint16)
    for of_code, codes in zip(table, windows.codes_of(boards), strict=True):
        scores += of_code.take(codes, axis=0)
    return scores


def _highest(boards: Array, windows: Windows, table: Array, width: int, map_: Map) -> Work[Array]:
    """The positions of the highest scores, among those of all the boards laid end to end."""
    positions: list[Array] = []
    values: list[Array] = []
    bar, seen = -1, 0  # a score must pass the bar to have a chance
    step = max(1, min(SLICE, SCORES_A_SLICE // table.shape[2]))
    for first in range(0, len(boards), step):
        some = boards[first : first + step]
        for scores in map_(partial(_scores, windows, table), np.split(some, range(BLOCK, len(some), BLOCK))):
            hopeful = np.flatnonzero(scores > bar)
            positions.append(seen + hopeful)
            values.append(scores.take(hopeful))
            seen += scores.size
        if sum(map(len, values)) > 2 * width or first + step >= len(boards):
            pooled = np.concatenate(values)
            kept = np.argpartition(pooled, max(len(pooled) - width, 0))[-width:]
            positions, values = [np.concatenate(positions)[kept]], [pooled[kept]]
            bar = values[0].min()
        yield Worked(len(some))
    return positions[0]
