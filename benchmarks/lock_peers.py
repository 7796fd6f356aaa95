"""Other solvers on a lock: `lock_peers.py MODEL LOCK.json` prints each board's proved least number of presses.

Like the other peers, each imports only what it needs, and is spared the tie-break.
"""

import json
import sys
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any

Effects = list[list[tuple[int, int]]]  # for each switch, its lights and steps
Answer = tuple[int, int]  # the lights missed, and the presses


def breadth_first(start: Hashable, goal: Hashable, following: Callable[[Any], Iterable[Hashable]]) -> Answer:
    seen, layer = {start}, {start}
    for presses in count():
        if goal in layer:
            return 0, presses
        if not (layer := {after for board in layer for after in following(board) if after not in seen}):
            break
        seen |= layer
    sys.exit("no solution")


def sliders(effects: Effects, board: list[int], states: int, goal: int, _: object) -> Answer:
    def following(before: tuple[int, ...]) -> Iterable[tuple[int, ...]]:
        for effect in effects:
            for sign in 1, -1:
                after = list(before)
                for light, step in effect:
                    after[light] += sign * step
                if min(after) >= 0 and max(after) < states:
                    yield tuple(after)

    return breadth_first(tuple(board), (goal,) * len(board), following)


def lit_only(effects: Effects, board: list[int], *_: object) -> Answer:
    masks = [(1 << switch, sum(1 << light for light, _ in effect)) for switch, effect in enumerate(effects)]
    start = sum(state << light for light, state in enumerate(board))
    return breadth_first(start, 0, lambda lit: [lit ^ mask for own, mask in masks if lit & own])


def counters(effects: Effects, board: list[int], states: int, goal: int, _: object) -> Answer:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    presses = [model.new_int_var(0, states - 1, "") for _ in effects]
    for light, start in enumerate(board):
        steps = (dict(effect).get(light, 0) * times for effect, times in zip(effects, presses, strict=True))
        model.add(start + sum(steps) == goal)
    return 0, least(model, sum(presses))


def berlekamp(effects: Effects, board: list[int], *_: object) -> Answer:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    pressed, missed = ([model.new_bool_var("") for _ in each] for each in (effects, board))
    for light, start in enumerate(board):
        own = [missed[light], *(bit for effect, bit in zip(effects, pressed, strict=True) if light in dict(effect))]
        model.add_bool_xor(own if start else [*own, True])
    miss = len(effects) + 1  # dearer than any presses
    return divmod(least(model, miss * sum(missed) + sum(pressed)), miss)


def pieces(effects: Effects, board: list[int], states: int, goal: int, places: list[list[int]]) -> Answer:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    put_down = [model.new_bool_var("") for _ in effects]
    covering: list[list[Any]] = [[] for _ in board]
    for effect, bit in zip(effects, put_down, strict=True):
        for light, _ in effect:
            covering[light].append(bit)
    for own in places:
        model.add_exactly_one(put_down[place] for place in own)
    for light, start in enumerate(board):
        model.add(start + sum(covering[light]) == goal + states * model.new_int_var(0, len(places) // states + 1, ""))
    return 0, least(model, sum(put_down))


def least(model: Any, objective: Any) -> int:
    from ortools.sat.python import cp_model

    model.minimize(objective)
    solver = cp_model.CpSolver()
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("no proof")
    return round(solver.objective_value)


MODELS = {"sliders": sliders, "counters": counters, "lit-only": lit_only, "berlekamp": berlekamp, "pieces": pieces}

if __name__ == "__main__":
    with open(sys.argv[2]) as file:  # noqa: PTH123
        effects, boards, *rules = json.load(file)
    for board in boards:
        missed, cost = MODELS[sys.argv[1]](effects, board, *rules)
        print(json.dumps({"status": "optimal", "cost": cost, "missed_bound": missed}))
