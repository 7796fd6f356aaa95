"""Seeded puzzles with requirements. `required.py FAMILY SIZE` solves one by a CP-SAT model that is written by hand."""

import json
import random
import sys
from collections.abc import Callable
from typing import NamedTuple

Limit = tuple[dict[int, int], int]  # a weight for some switches, and the most that their presses may weigh together


class Required(NamedTuple):
    """Two states. The board was made by presses that meet the requirements."""

    effects: list[list[int]]  # each switch's lights
    pressed: set[int]
    texts: list[str]  # the requirements, as flipkit is given them
    limits: list[Limit]  # the same, as CP-SAT is
    states: int = 2

    @property
    def width(self) -> int:
        return 1 + max(map(max, self.effects))

    @property
    def boards(self) -> list[list[int]]:
        return [[sum(light in self.effects[switch] for switch in self.pressed) % 2 for light in range(self.width)]]

    @property
    def declaration(self) -> str:
        switches = {f"s{switch}": lights for switch, lights in enumerate(self.effects)}
        return json.dumps({"lights": list(range(self.width)), "switches": switches, "require": self.texts})


def apart(side: int) -> Required:
    """Lights Out, with no two presses side by side."""
    rng, cells = random.Random(side), range(side * side)
    pairs = [(a, a + 1) for a in cells if (a + 1) % side] + [(a, a + side) for a in cells[:-side]]
    effects = [[a] for a in cells]
    for a, b in pairs:
        effects[a].append(b)
        effects[b].append(a)
    pressed: set[int] = set()
    for cell in rng.sample(cells, len(cells)):
        pressed |= set() if pressed.intersection(effects[cell]) else {cell}
    return Required(effects, pressed, [f"not (s{a} and s{b})" for a, b in pairs], [({a: 1, b: 1}, 1) for a, b in pairs])


def _sparse(rng: random.Random, lights: int) -> tuple[list[list[int]], set[int]]:
    """Two switches for each light, of three lights each, and a third of them pressed."""
    effects = [rng.sample(range(lights), 3) for _ in range(2 * lights)]
    return effects, set(rng.sample(range(len(effects)), len(effects) // 3))


def budgets(lights: int) -> Required:
    """Each of ten budgets weighs a quarter of the switches, and allows just what the scramble used."""
    rng = random.Random(lights)
    effects, pressed = _sparse(rng, lights)
    limits = []
    for _ in range(10):
        weights = {switch: rng.randint(1, 50) for switch in rng.sample(range(len(effects)), len(effects) // 4)}
        limits.append((weights, sum(weights.get(switch, 0) for switch in pressed)))
    texts = [" + ".join(f"{w}*s{switch}" for switch, w in weights.items()) + f" <= {most}" for weights, most in limits]
    return Required(effects, pressed, texts, limits)


def implications(lights: int) -> Required:
    """About as many rules of the form "if a is pressed, so is b" as there are lights."""
    rng = random.Random(lights)
    effects, pressed = _sparse(rng, lights)
    drawn = (rng.sample(range(len(effects)), 2) for _ in range(lights))
    pairs = [(a, b) for a, b in drawn if a not in pressed or b in pressed]
    return Required(effects, pressed, [f"not s{a} or s{b}" for a, b in pairs], [({a: 1, b: -1}, 0) for a, b in pairs])


FAMILIES: dict[str, tuple[Callable[[int], Required], list[int]]] = {
    "No two side by side": (apart, [9, 30, 71]),
    "Weighted sums": (budgets, [30, 45, 55]),
    "Implications": (implications, [30, 45, 55]),
}


def by_hand(puzzle: Required) -> int:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    presses = [model.new_bool_var("") for _ in puzzle.effects]
    rows: list[list[cp_model.IntVar]] = [[] for _ in range(puzzle.width)]
    for press, lights in zip(presses, puzzle.effects, strict=True):
        for light in lights:
            rows[light].append(press)
    for row, state in zip(rows, puzzle.boards[0], strict=True):
        model.add(sum(row) == state + 2 * model.new_int_var(0, len(row) // 2, ""))
    for weights, most in puzzle.limits:
        model.add(sum(weight * presses[switch] for switch, weight in weights.items()) <= most)
    model.minimize(sum(presses))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("no solution")
    return sum(map(solver.value, presses))


if __name__ == "__main__":
    make, _ = FAMILIES[sys.argv[1]]
    print(json.dumps({"status": "optimal", "cost": by_hand(make(int(sys.argv[2])))}))
