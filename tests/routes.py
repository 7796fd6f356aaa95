"""Every way to an answer, forced onto puzzles that are small enough for `enumerate`."""

import random
from contextlib import ExitStack
from unittest.mock import patch

from hypothesis import strategies as st
from strategies import after

from flipkit import Puzzle
from flipkit.backends.algebra import minimiser
from flipkit.backends.algebra.backend import Algebra
from flipkit.backends.algebra.buckets import cuts, plan
from flipkit.backends.algebra.search import best, race, symmetric
from flipkit.backends.algebra.search.fold import method as fold
from flipkit.backends.algebra.search.fold import tasks as fold_tasks
from flipkit.backends.algebra.search.information_sets import InformationSets
from flipkit.backends.algebra.search.listing import Listing
from flipkit.backends.algebra.search.meet import Meet
from flipkit.backends.algebra.search.table import Table
from flipkit.backends.sat.cores import Cores
from flipkit.backends.shared import turns
from flipkit.jobs.solver import BACKENDS


class CompiledFold(fold.Fold):
    """Without the beam, which alone would settle a small puzzle."""

    def _beam(self, limits):
        pass


RACES = {
    "sets": [InformationSets],
    "meet": [Meet],
    "fold": [fold.Fold],
    "kernel": [CompiledFold],
    "race": [InformationSets, Meet, CompiledFold],
}
SEARCHES = {"listing": Listing, "table": Table} | dict.fromkeys(RACES, race.Race)
ROUTES = dict.fromkeys(SEARCHES, "algebra") | {"sat": "sat", "cores": "sat", "turns": "auto", "enumerate": "enumerate"}
ROUTES |= {"integer": "integer", "buckets": "algebra", "chains": "algebra"}


def forced(route, ties=best.MOST_TIES, tops=1):
    """A context in which the back end `ROUTES[route]` goes that way."""
    stack = ExitStack()
    stack.enter_context(patch.object(minimiser, "search_for", SEARCHES.get(route, race.Race)))
    stack.enter_context(patch.object(race, "METHODS", RACES.get(route, race.METHODS)))
    stack.enter_context(patch.object(best, "MOST_TIES", ties))
    stack.enter_context(patch.object(fold, "LANES", tops))
    stack.enter_context(patch.object(symmetric, "FROM_PATTERNS", 1))
    if route == "fold":  # a beam so narrow that it drops nodes
        stack.enter_context(patch.object(fold, "BEAM_ENTRIES", 1))
    if route == "cores":
        stack.enter_context(patch.dict(BACKENDS, sat=Cores))
    if route == "kernel":  # tasks that stop after every few nodes
        stack.enter_context(patch.object(fold_tasks, "TASK_WORK", 200 * tops**3))
    if route == "turns":
        stack.enter_context(patch.object(turns, "FIRST_TURN", 1e-4))
    stack.enter_context(patch.object(Algebra, "is_loose", lambda *_: route in ("turns", "buckets", "chains")))
    stack.enter_context(patch.object(cuts, "LONGEST_ROW", 4))
    if route == "chains":  # as on a large system: the compiled order, on rows cut in chains
        stack.enter_context(patch.object(plan, "COMPILE_FROM", 0))
    return stack


@st.composite
def wide_problems(draw):
    """More switches than lights, so that there is something to search. Some costs sum to more than 16 bits hold."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    k, switches = rng.choice([(2, 16), (2, 12), (3, 10), (4, 8), (6, 6), (8, 5), (9, 5), (12, 5), (32, 4)])
    lights, density = rng.randint(1, switches - 2), rng.choice([0.3, 0.6, 1])
    cheap, dear = rng.choice([(1, 1), (1, 1), (1, 3), (1, 1000), (990, 1000)])
    effects = {j: {i: rng.randrange(k) for i in range(lights) if rng.random() < density} for j in range(switches)}
    costs = {j: rng.randint(cheap, dear) for j in effects}
    tie_break = rng.choice(["presses", "counts"])
    puzzle = Puzzle.from_switches(effects, lights=range(lights), states=k, costs=costs, tie_break=tie_break)
    return puzzle, after(puzzle, [0] * lights, [j for j in effects for _ in range(rng.randrange(k))])
