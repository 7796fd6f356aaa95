"""Random puzzles with quotas, conditions, avoided boards and pieces, and their play, read from the settings alone."""

import math
import random
from typing import NamedTuple

from hypothesis import strategies as st

from flipkit import Puzzle
from support.locks import Play, brute_force, pressed, random_lock, sizes


class ConstrainedPlay(Play):
    """A position is a board, with the presses so far for each quota."""

    def __init__(self, puzzle, quotas=(), when=None, avoid=()):
        self.lights, self.when, self.avoid = puzzle.lights, when or {}, avoid
        self.quotas = [
            (
                group,
                quota.get("exactly", quota.get("at_least", 0)),
                quota.get("exactly", quota.get("at_most", math.inf)),
            )
            for quota in quotas
            for group in groups(puzzle, quota)
        ]

    def first(self, board):
        return None if self.is_avoided(board) else (board, (0,) * len(self.quotas))

    def is_avoided(self, board):
        return any(all(a in (None, b) for a, b in zip(pattern, board, strict=True)) for pattern in self.avoid)

    def after(self, puzzle, position, move):
        (board, tallies), switch = position, getattr(move, "label", move)
        states = dict(zip(self.lights, board, strict=True))
        conditions = self.when.get(switch, self.when.get(piece_of(switch), [{}]))
        if not any(all(states[light] in allowed for light, allowed in each.items()) for each in conditions):
            return None
        if (board := pressed(puzzle, board, move)) is None or self.is_avoided(board):
            return None
        counted = []
        for (group, least, most), tally in zip(self.quotas, tallies, strict=True):
            tally += switch in group
            if tally > most:
                return None
            counted.append(min(tally, least) if most == math.inf else tally)
        return board, tuple(counted)

    def end(self, position):
        board, tallies = position
        return board if all(tally >= quota[1] for quota, tally in zip(self.quotas, tallies, strict=True)) else None


def piece_of(switch):
    return switch.split("@")[0] if isinstance(switch, str) and "@" in switch else None


def groups(puzzle, quota):
    if "each" not in quota:
        named = quota.get("switches", puzzle.switches)
        return [{switch for switch in puzzle.switches if switch in named or piece_of(switch) in named}]
    if quota["each"] == "switch":
        return [{switch} for switch in puzzle.switches if switch not in puzzle.locked]
    key = {"row": lambda cell: cell[0], "column": lambda cell: cell[1], "piece": piece_of}[quota["each"]]
    return [{switch for switch in puzzle.switches if key(switch) == each} for each in set(map(key, puzzle.switches))]


class Game(NamedTuple):
    puzzle: Puzzle
    board: tuple
    play: ConstrainedPlay

    def solutions(self, board=None, most=6, **changes):
        return brute_force(self.puzzle.replace(**changes), board or self.board, most, self.play)


def random_game(seed, boards=60):
    rng = random.Random(seed)
    puzzle, board = random_lock(seed, boards)
    if rng.random() < 0.25:
        puzzle = _with_pieces(rng, boards)
        board = tuple(map(rng.randrange, sizes(puzzle)))
    names = [*puzzle.switches, *sorted(set(filter(None, map(piece_of, puzzle.switches))))]
    lights = dict(zip(puzzle.lights, sizes(puzzle), strict=True))

    def condition():
        chosen = rng.sample(list(lights), rng.randint(1, min(2, len(lights))))
        return {light: rng.sample(range(lights[light]), rng.randint(1, lights[light])) for light in chosen}

    rules = {}
    if rng.random() < 0.75:
        rules["quotas"] = [_quota(rng, puzzle, names) for _ in range(rng.choice([1, 1, 2]))]
    if rng.random() < 0.25:
        rules["when"] = {name: [condition() for _ in range(rng.randint(1, 2))] for name in names if rng.random() < 0.5}
    if rng.random() < 0.25:
        patterns = range(rng.randint(1, 3))
        rules["avoid"] = [[None if rng.random() < 0.2 else rng.randrange(k) for k in lights.values()] for _ in patterns]
    is_ordered = rules.get("when") or rules.get("avoid")
    puzzle = puzzle.replace(**rules, **{"tie_break": None} if is_ordered else {})
    game = Game(puzzle, board, ConstrainedPlay(puzzle, **rules))
    drawn = (tuple(map(rng.randrange, lights.values())) for _ in range(rng.choice([0, 4, 4])))
    return game._replace(board=next((other for other in drawn if game.solutions(other, closest=False)), board))


def _with_pieces(rng, boards):
    size, states = rng.choice([((1, 3), 3), ((2, 2), 2), ((1, 5), 2), ((2, 3), 2)][: 4 if boards > 50 else 3])
    fitting = ["x", "xx", "x2"] + (["x.x", "xxx"] if size[1] > 2 else []) + (["x/x", "xx/x."] if size[0] > 1 else [])
    pieces = dict(zip("abc", rng.choices(fitting, k=rng.randint(1, 3)), strict=False))
    rules = {"wrap": rng.random() < 0.2, "closest": rng.random() < 0.2, "costs": {"a": rng.choice([1, 1, 3])}}
    return Puzzle.from_grid(size, states=states, pieces=pieces, **rules)


def _quota(rng, puzzle, names):
    kinds = [{}, {}, {"switches": rng.sample(names, rng.randint(1, min(3, len(names))))}]
    if len(puzzle.switches) <= 4:
        kinds.append({"each": "switch"})
    if piece_of(names[0]):
        kinds += [{"each": "piece"}] * 3
    if isinstance(names[0], tuple):
        kinds += [{"each": "row"}, {"each": "column"}]
    quota = rng.choice(kinds)
    top = (1 if len(groups(puzzle, quota)) > 3 else 2) if "each" in quota else 5
    least, most = sorted([rng.randint(0, top), rng.randint(1, top)])
    if any(group & (puzzle.reversible - puzzle.locked) for group in groups(puzzle, quota)):
        return quota | {"at_most": most}
    limits = [{"at_most": most}, {"at_least": least}, {"exactly": most}, {"at_least": least, "at_most": most}]
    return quota | rng.choice(limits)


def games(boards=60):
    return st.integers(0, 2**32).map(lambda seed: random_game(seed, boards))
