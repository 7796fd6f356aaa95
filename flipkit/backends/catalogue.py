"""Every method that solves a whole puzzle, and the back ends that they make up.

A back end is a list of methods for the portfolio, and `auto` is all of those that are worth trying. The methods that
search within `algebra` are listed in `algebra/search/catalogue.py`.
"""

import math
import operator
import sys
from collections.abc import Sequence

import numpy as np

from flipkit.backends.algebra.elimination import dense_seconds
from flipkit.backends.algebra.system import MOST_MODULUS, reducible
from flipkit.backends.enumerate.table import MOST_BOARDS, entries
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate, Method, imported
from flipkit.backends.shared.prover import Prover
from flipkit.backends.shared.tools import COMPILER, Tool
from flipkit.backends.shared.tuning import FEW_STATES, Tuning
from flipkit.model.features import LINEAR, MOVE_BY_MOVE, UNORDERED, Feature
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

PuzzleMethod = Method[Problem, Prover]

MOST_VECTORS = 2**32  # of counts, that enumeration will try
MOST_PLACINGS = 2**80  # of all the pieces together, beyond which meeting in the middle is not even tried
MOST_PLACE_ENTRIES = 2**22  # places times lights, for the same method
MOST_TERMS = 1_000_000  # in an integer program
MOST_SUM = 2**56  # of all that program's terms, each at its greatest. CP-SAT needs some room within its 64 bits


def _unknowns(problem: Problem) -> int:
    return int(np.count_nonzero(~problem.locked))


def _equations(problem: Problem) -> int:
    return int(np.count_nonzero(problem.goal != ANY))


def _is_sparse(problem: Problem, tuning: Tuning) -> bool:
    return problem.wiring.size <= tuning.sparse * problem.switches


# algebra


def _too_many_states(problem: Problem, _: Tuning) -> str:
    is_too_large = problem.modulus > MOST_MODULUS
    return f"the least common multiple of its states is more than {MOST_MODULUS}" if is_too_large else ""


def _guess_elimination(problem: Problem, tuning: Tuning) -> Estimate:
    """The time of the elimination alone. The search that follows it makes forecasts of its own."""
    dense = dense_seconds(_equations(problem), _unknowns(problem), problem.modulus, tuning)
    sparse = tuning.numba_loading + 1e-6 * problem.wiring.work
    return Estimate(tuning.first_turn, min(dense, sparse), reason="presses add up as linear equations")


def _too_dense(problem: Problem, tuning: Tuning) -> str:
    if reason := _too_many_states(problem, tuning):
        return reason
    return "" if _is_sparse(problem, tuning) else "it is not sparse"


def _guess_buckets(problem: Problem, tuning: Tuning) -> Estimate:
    """The time to find an order for the buckets. Only that can tell whether their tables fit, though a tree's will."""
    seconds = 0.15 + 1e-5 * problem.switches
    if _unknowns(problem) > tuning.underdetermined * _equations(problem):
        return Estimate(seconds, weight=tuning.suited, reason="the equations are sparse, and fewer than the switches")
    if problem.wiring.size <= tuning.tree_like * problem.switches:
        return Estimate(seconds, tuning.numba_loading + seconds, tuning.made_for, "the puzzle is as sparse as a tree")
    return Estimate(seconds, weight=tuning.long_shot, reason="it is a long shot")


ELIMINATION = PuzzleMethod(
    "elimination",
    lambda problem, _: imported("algebra.cosets.Cosets")(problem),
    _guess_elimination,
    handles=LINEAR,
    obstacle=_too_many_states,
    certifies=True,
    resumes=True,
)
BUCKETS = PuzzleMethod(
    "buckets",
    lambda problem, _: imported("algebra.buckets.prover.Buckets")(problem),
    _guess_buckets,
    handles=LINEAR,
    obstacle=_too_dense,
    needs=COMPILER,
)


def _may_go_full_circle(problem: Problem, tuning: Tuning) -> str:
    if any(map(operator.ge, problem.most_presses, problem.periods)):
        return "a switch may go full circle to meet a quota"
    return _too_many_states(problem, tuning)


def _guess_relaxed(problem: Problem, tuning: Tuning) -> Estimate:
    if problem.choices:
        return Estimate(tuning.first_turn, weight=tuning.long_shot, reason="it is a long shot")
    return _guess_elimination(problem, tuning)._replace(reason="the cheapest presses may well keep the quotas")


def _no_choice_of_places(problem: Problem, tuning: Tuning) -> str:
    if not problem.choices or any(len(set(problem.costs[places].tolist())) != 1 for places in problem.choices):
        return "it is for pieces that are each put down once, at the same cost anywhere"
    if problem.wiring.lines or problem.switches * problem.lights > MOST_PLACE_ENTRIES:
        return "the effects of the places are too large to list"
    if sum(math.log2(len(places)) for places in problem.choices) > math.log2(MOST_PLACINGS):
        return "there are too many ways to put the pieces down"
    return _too_many_states(problem, tuning)


def _guess_halves(problem: Problem, tuning: Tuning) -> Estimate:
    """The time to try every way. Where solutions are many, the first comes far sooner."""
    placings = math.prod(map(len, problem.choices))
    seconds = 1e-7 * max(2 * math.sqrt(placings), placings / tuning.most_tails)
    return Estimate(tuning.first_turn, seconds, tuning.made_for, "each piece has just one place")


HALVES = PuzzleMethod(
    "halves",
    lambda problem, _: imported("algebra.halves.Halves")(problem),
    _guess_halves,
    handles=LINEAR - {Feature.CLOSEST} | {Feature.QUOTAS},
    obstacle=_no_choice_of_places,
)
SIEVE = PuzzleMethod(
    "sieve",
    lambda problem, _: imported("algebra.under_quotas.Sieve")(problem),
    _guess_elimination,
    handles=LINEAR | {Feature.QUOTAS},
    obstacle=_may_go_full_circle,
)
RELAXED = PuzzleMethod(
    "relaxed",
    lambda problem, _: imported("algebra.under_quotas.Relaxed")(problem),
    _guess_relaxed,
    handles=LINEAR | {Feature.QUOTAS},
    obstacle=_too_many_states,
)


# integer


def _too_large_a_program(problem: Problem, _: Tuning) -> str:
    if (terms := problem.wiring.size) > MOST_TERMS:
        return f"its program would have {terms:,} terms, and the limit is {MOST_TERMS:,}"
    switch, light, step = problem.edges
    per_press = problem.costs.copy()  # for each switch, what one press adds to the objective and all the rows together
    np.add.at(per_press, switch, np.minimum(abs(step), problem.states[light]))
    per_press[problem.locked] = 0
    greatest_sum = sum(size * presses for size, presses in zip(per_press.tolist(), problem.most_presses, strict=True))
    return "its sums would not fit in 64 bits" if greatest_sum > MOST_SUM else ""


def _guess_cp_sat(problem: Problem, tuning: Tuning) -> Estimate:
    """The time to load CP-SAT and write the model. Its search cannot be foreseen, so structure sets the weight."""
    seconds = tuning.cp_sat_loading + 2e-6 * problem.wiring.size
    unknowns, equations = _unknowns(problem), _equations(problem)
    if problem.choices:
        return Estimate(seconds, weight=tuning.plausible, reason="there are quotas")
    if not reducible(problem):
        return Estimate(seconds, tuning.quick_lock, tuning.suited, "the counts are bounded or large")
    if unknowns > tuning.far_underdetermined * equations and _is_sparse(problem, tuning):
        return Estimate(seconds, weight=tuning.suited, reason="the equations are sparse, and few for the switches")
    if unknowns > tuning.underdetermined * equations and problem.modulus > FEW_STATES:
        return Estimate(seconds, weight=tuning.suited, reason="there are many states, and more switches than equations")
    if unknowns > tuning.underdetermined * equations:
        return Estimate(seconds, weight=tuning.plausible, reason="there are more switches than equations")
    if problem.closest:
        return Estimate(seconds, weight=tuning.plausible, reason="the nearest boards may be too many for algebra")
    return Estimate(seconds, weight=tuning.long_shot, reason="it is a long shot")


CP_SAT = PuzzleMethod(
    "cp-sat",
    lambda problem, _: imported("integer.prover.Integer")(problem),
    _guess_cp_sat,
    handles=UNORDERED,
    obstacle=_too_large_a_program,
    needs=frozenset({Tool.CP_SAT, Tool.THREADS}),
)


# sat


def _too_many_clauses(problem: Problem, _: Tuning) -> str:
    from flipkit.backends.sat.encoding import size_refusal

    return size_refusal(problem)


def _guess_tightening(problem: Problem, tuning: Tuning) -> Estimate:
    if problem.quotas:
        return Estimate(0.1, weight=tuning.suited, reason="there are quotas")
    return Estimate(0.1, weight=tuning.plausible, reason="a SAT solver may find a short proof")


TIGHTENING = PuzzleMethod(
    "tightening",
    lambda problem, _: imported("sat.prover.Sat")(problem),
    _guess_tightening,
    handles=UNORDERED,
    obstacle=_too_many_clauses,
)


# paths


A_STAR = PuzzleMethod(
    "a-star",
    lambda problem, _: imported("paths.prover.Paths")(problem),
    lambda _, tuning: Estimate(tuning.first_turn, tuning.quick_lock, tuning.suited, "the order of presses matters"),
    handles=MOVE_BY_MOVE,
    obstacle=lambda problem, _: "" if problem.ordered else "it is for puzzles in which the order of presses matters",
)


# enumerate


def _press_vectors(problem: Problem) -> float:
    """How many vectors of counts enumeration would try; infinite if that is more than the limit."""
    count = 1
    for switch in np.flatnonzero(~problem.locked).tolist():
        counts = problem.distinct_counts(switch)
        choices = counts.stop - counts.start  # `len` fails beyond sys.maxsize, which in a browser is 2^31 - 1
        count *= choices
        if count > MOST_VECTORS or choices > sys.maxsize:
            return math.inf
    return count


def _too_many_vectors(problem: Problem, _: Tuning) -> str:
    is_few = _press_vectors(problem) < math.inf
    return "" if is_few else f"there are more than 2^{math.log2(MOST_VECTORS):.0f} press vectors to try"


def _guess_vectors(problem: Problem, _: Tuning) -> Estimate:
    """Up to 2^16 vectors are listed, and all the others are compared with those."""
    vectors = _press_vectors(problem)
    seconds = 3e-6 * min(vectors, 2**16) + (2e-7 if problem.closest else 5e-9) * vectors
    return Estimate(seconds, seconds, weight=0)


def _too_many_boards(problem: Problem, _: Tuning) -> str:
    what = "boards and tallies of the quotas" if problem.quotas else "boards"
    return "" if entries(problem) < math.inf else f"there are more than 2^{math.log2(MOST_BOARDS):.0f} {what} to try"


def _guess_boards(problem: Problem, tuning: Tuning) -> Estimate:
    """Every move is undone on every entry, in about as many sweeps as the lights have states and the quotas tallies.

    Conditions and avoided boards can make a maze, with a sweep for each entry. Unless even that would be over before
    Numba is loaded, the guess allows for it, so that A* gets its time first.
    """
    size = entries(problem)
    sweep = 2e-5 * len(problem.moves)
    seconds = 1e-7 * size * len(problem.moves) + sweep * int(problem.states.sum() + problem.quotas.tops.sum())
    if problem.minds_every_board and sweep * size > tuning.numba_loading:
        seconds += 2 * sweep * size
    return Estimate(seconds, seconds, weight=0)


VECTORS = PuzzleMethod(
    "vectors",
    lambda problem, _: imported("enumerate.prover.Enumeration")(problem, imported("enumerate.vectors.Vectors")),
    _guess_vectors,
    handles=UNORDERED,
    obstacle=_too_many_vectors,
)
BOARDS = PuzzleMethod(
    "boards",
    lambda problem, _: imported("enumerate.prover.Enumeration")(problem, imported("enumerate.boards.Boards")),
    _guess_boards,
    handles=MOVE_BY_MOVE,
    obstacle=_too_many_boards,
)


BACKENDS: dict[str, Sequence[PuzzleMethod]] = {
    "enumerate": (VECTORS, BOARDS),
    "sat": (TIGHTENING,),
    "algebra": (ELIMINATION, BUCKETS),
    "integer": (CP_SAT,),
    "paths": (A_STAR,),
}


def methods_of(backend: str, problem: Problem, limits: Limits) -> Sequence[PuzzleMethod]:
    """The methods of the back end of that name.

    Where elimination applies, `auto` leaves out enumeration and SAT, whose work algebra's searches do faster.
    """
    if backend != "auto":
        return BACKENDS[backend]
    if problem.quotas:
        return A_STAR, HALVES, SIEVE, TIGHTENING, CP_SAT, RELAXED, VECTORS, BOARDS
    if ELIMINATION.refusal(problem, limits):
        return A_STAR, CP_SAT, VECTORS, BOARDS, TIGHTENING
    return ELIMINATION, BUCKETS, CP_SAT


def refusal(methods: Sequence[PuzzleMethod], problem: Problem, limits: Limits) -> str:
    """Why none of the methods applies; empty if one does."""
    reasons = []
    for method in methods:
        if not (reason := method.refusal(problem, limits)):
            return ""
        reasons.append(reason)
    return ", and ".join(dict.fromkeys(reasons))
