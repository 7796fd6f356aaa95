"""Levels in which each piece is put down once, made by dropping the pieces at random."""

import random

import numpy as np

from flipkit import Puzzle

ONCE_EACH = [{"each": "piece", "exactly": 1}]
SMALL = ["xx/x.", "x./xx", "xxx", "x/x/x", "xx/xx", "xxx/.x.", "xx./.xx", "x.x/xxx", ".x/xx/x.", "x../xxx", "xx/.x/xx"]
LARGE = [*SMALL, "xxx/x.x/x..", ".x./xxx/x.x", "x..x/xxxx", ".xx./xx../.xxx", "xx.x/.xxx/.x..", "x.../xxx./..xx/..x."]


def dropped(seed, count, shapes=LARGE, size=9, shape=None, **rules):
    """A level with so many pieces, a board, and presses that clear it."""
    rng = random.Random(seed)
    rules = {"states": 4, "pieces": rng.choices(shapes, k=count), "quotas": ONCE_EACH, "tie_break": "any"} | rules
    level = Puzzle.from_shape(shape, **rules) if shape else Puzzle.from_grid(size, **rules)
    places = [rng.choice(own.tolist()) for own in level.problem.choices]
    board = -level.matrix[:, places].sum(axis=1) % np.asarray(level.problem.states)
    return level, board.tolist(), [level.switches[place] for place in places]
