"""Games whose rules the page must learn. They are played here, with nothing of flipkit."""

import json
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase

import numpy as np


@dataclass
class HiddenGame:
    steps: list[list[int]]  # for each switch, by light. Each light is a switch too
    states: int
    start: list[int]
    goal: int = 0
    reversible: bool = True
    stops: bool = False
    lit_only: bool = False

    def __post_init__(self):
        self.board, self.names = self.start, list(ascii_lowercase[: len(self.start)])

    def press(self, move):
        """Whether the move could be made. A backward one is ~switch."""
        switch = max(move, ~move)
        after = self.board + np.multiply(self.steps[switch], -1 if move < 0 else 1)
        jams = self.stops and (after.min() < 0 or after.max() >= self.states)
        if jams or (move < 0 and not self.reversible) or (self.lit_only and not self.board[switch]):
            return False
        self.board = (after % self.states).tolist()
        return True

    def is_solved(self):
        return set(self.board) == {self.goal}

    def has_dead_ends(self):
        return self.lit_only or (self.stops and not self.reversible)

    def untaught(self):
        """The puzzle file that says all but the steps."""
        switches = {"lights": self.names, "switches": {name: [] for name in self.names}, "locked": self.names}
        rules = {"reversible": self.reversible, "ends": "stop" if self.stops else "wrap", "lit-only": self.lit_only}
        return json.dumps(switches | rules | {"states": self.states, "goal": self.goal})


NEIGHBOURS = [[int((light - dial) % 5 in (1, 4)) for light in range(5)] for dial in range(5)]
DIALS = partial(HiddenGame, NEIGHBOURS, 3, [1, 0, 2, 2, 0])
HALF_TURN = partial(HiddenGame, [[2, 1, 0], [1, 2, 1], [0, 1, 1]], 4, [1, 1, 3])
LINKED = [[1, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 1, 0, 0], [0, 0, 1, 1, 0], [0, 0, 0, 0, 1]]
SLIDERS = partial(HiddenGame, LINKED, 7, [3, 6, 0, 6, 2], goal=3, stops=True)


def random_game(rng):
    """A game that can be solved, since its start is found by taking presses back from the goal."""
    lights, states, kind = rng.randint(3, 5), rng.randint(3, 7), rng.choice(["wrap", "stop", "stop", "lit"])
    others, own = [0, 0, 0, 0, 1, 1, -1, -1, 2], [1, 1, 1, 1, 0, -1, 2]
    steps = [[rng.choice(own if light == switch else others) for light in range(lights)] for switch in range(lights)]
    goal = rng.randrange(states)
    game = HiddenGame(steps, states, [goal] * lights, goal, rng.random() < 0.7, kind == "stop", kind == "lit")
    for _ in range(40):
        switch, sign = rng.randrange(lights), rng.choice([1, -1])
        game.board = earlier = ((game.start - np.multiply(steps[switch], sign)) % states).tolist()
        if game.press(switch if sign > 0 else ~switch):
            game.start = earlier
    game.board = game.start
    return game if not game.is_solved() else random_game(rng)
