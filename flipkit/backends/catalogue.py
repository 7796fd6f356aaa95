"""Every method that solves a whole puzzle, and the back ends that they make up.

A back end is a list of methods for the portfolio, and `auto` is all of those that are worth trying. The methods that
search within `algebra` are listed in `algebra/search/part_search.py`.
"""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from importlib import import_module

import numpy as np

from flipkit.backends.algebra.elimination import dense_seconds
from flipkit.backends.algebra.system import MOST_MODULUS, reducible
from flipkit.backends.enumerate.distance_table import MOST_BOARDS, entries
from flipkit.backends.shared import tools, tuning
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.backends.shared.portfolio import Method, Portfolio, Search
from flipkit.backends.shared.work import Forecast, Stage, Stream, first_of, next_of
from flipkit.model.check import WrongAnswer
from flipkit.model.features import LINEAR, MOVE_BY_MOVE, ON_COUNTS, UNORDERED, Feature, Features, unhandled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

PuzzleMethod = Method[Problem, Best, Outcome]

MOST_VECTORS = 2**32  # of counts, that enumeration will try
MOST_PLACINGS = 2**80  # of all the pieces together, beyond which meeting in the middle is not even tried
MOST_PLACE_ENTRIES = 2**22  # places times lights, for the same method
MOST_BEAM_ENTRIES = 2**25  # in any table of the beam's, with its smallest windows
MOST_ELIMINATED_PLACES = 2**14  # elimination takes about twice the square of that many bytes, and seldom settles pieces
MOST_TERMS = 1_000_000  # in an integer program
MOST_SUM = 2**56  # of all that program's terms, each at its greatest. CP-SAT needs some room within its 64 bits


def _method(
    name: str, path: str, guess: Callable[[Problem], Forecast], handles: Features, obstacle: Callable[[Problem], str]
) -> PuzzleMethod:
    """The method at `module.name` in this folder, which is imported only when it gets a turn.

    That is a class whose instances are searches of one Problem; or if there is nothing to keep from one board to the
    next, a function that takes the Problem first. It is refused a Problem with any feature that it does not handle.
    """

    def prepare(problem: Problem) -> Search[Best, Outcome]:
        module, _, attribute = path.rpartition(".")
        code = getattr(import_module(f"{__package__}.{module}"), attribute)
        return code(problem) if isinstance(code, type) else partial(code, problem)

    def refusal(problem: Problem) -> str:
        return unhandled(problem.features, handles) or obstacle(problem)

    return PuzzleMethod(name, prepare, lambda problem, _: guess(problem), refusal)


def _unknowns(problem: Problem) -> int:
    return int(np.count_nonzero(~problem.locked))


def _equations(problem: Problem) -> int:
    return int(np.count_nonzero(problem.goal != ANY))


def _is_underdetermined(problem: Problem) -> bool:
    return _unknowns(problem) > tuning.UNDERDETERMINED * _equations(problem)


def _is_sparse(problem: Problem) -> bool:
    return problem.wiring.size <= tuning.SPARSE * problem.switches


def _has_requirements_for_cp_sat(problem: Problem) -> bool:
    return tools.HAS_CP_SAT and bool(problem.requirements) and not problem.requirements.functions


# algebra


def _too_many_states(problem: Problem) -> str:
    is_too_large = problem.modulus > MOST_MODULUS
    return f"the least common multiple of its states is more than {MOST_MODULUS}" if is_too_large else ""


def _guess_elimination(problem: Problem) -> Forecast:
    """The time of the elimination alone. The search that follows it makes forecasts of its own."""
    dense = dense_seconds(_equations(problem), _unknowns(problem), problem.modulus)
    sparse = tuning.NUMBA_LOADING + 1e-6 * problem.wiring.work
    return Forecast(min(dense, sparse), reason="presses add up as linear equations")


def _too_dense(problem: Problem) -> str:
    if not tools.HAS_NUMBA:
        return "it needs Numba"
    if reason := _too_many_states(problem):
        return reason
    return "" if _is_sparse(problem) else "it is not sparse"


def _guess_buckets(problem: Problem) -> Forecast:
    """The time to find an order for the buckets. Only that can tell whether their tables fit, though a tree's will."""
    seconds = 0.15 + 1e-5 * problem.switches
    if _is_underdetermined(problem):
        return Forecast(
            round=seconds, weight=tuning.SUITED, reason="the equations are sparse, and fewer than the switches"
        )
    if problem.wiring.size <= tuning.TREE_LIKE * problem.switches:
        return Forecast(tuning.NUMBA_LOADING + seconds, seconds, tuning.IDEAL, "the puzzle is as sparse as a tree")
    return Forecast(round=seconds, weight=tuning.LONG_SHOT, reason="it is a long shot")


ELIMINATION = _method(
    "elimination",
    "algebra.cosets.Cosets",
    _guess_elimination,
    handles=LINEAR,
    obstacle=_too_many_states,
)
BUCKETS = _method(
    "buckets",
    "algebra.buckets.bucket_elimination.Buckets",
    _guess_buckets,
    handles=LINEAR,
    obstacle=_too_dense,
)


def _too_large_to_eliminate(problem: Problem) -> str:
    has_many_places = problem.choices and _unknowns(problem) > MOST_ELIMINATED_PLACES
    return "the pieces have too many places" if has_many_places else _too_many_states(problem)


def _may_go_full_circle(problem: Problem) -> str:
    if any(map(operator.ge, problem.most_presses, problem.periods)):
        return "a switch may go full circle to meet a constraint"
    if (problem.reversible & ~problem.locked)[problem.requirements.named].any():
        return "a switch may go the long way round to meet a requirement"
    return _too_large_to_eliminate(problem)


def _guess_relaxed(problem: Problem) -> Forecast:
    is_wide = _is_sparse(problem) and _is_underdetermined(problem)
    if problem.choices or (is_wide and _has_requirements_for_cp_sat(problem)):
        return Forecast(weight=tuning.LONG_SHOT, reason="it is a long shot")
    weight = tuning.IDEAL if problem.requirements else None
    return _guess_elimination(problem)._replace(weight=weight, reason="the cheapest presses may keep the constraints")


def _no_choice_of_places(problem: Problem) -> str:
    if not problem.choices or any(len(set(problem.costs[places].tolist())) != 1 for places in problem.choices):
        return "it is for pieces that are each put down once, at the same cost anywhere"
    return "its presses act on whole lines" if problem.wiring.lines else _too_many_states(problem)


def _too_many_placings(problem: Problem) -> str:
    if reason := _no_choice_of_places(problem):
        return reason
    if problem.switches * problem.lights > MOST_PLACE_ENTRIES:
        return "the effects of the places are too large to list"
    bits = sum(math.log2(len(places)) for places in problem.choices)
    return "there are too many ways to put the pieces down" if bits > math.log2(MOST_PLACINGS) else ""


def _too_large_for_a_beam(problem: Problem) -> str:
    """For each light it keeps each place's step, 8 bytes of correlation with each light, and each piece's chances."""
    if reason := _no_choice_of_places(problem):
        return reason
    per_light = max(problem.switches, 8 * problem.lights, problem.modulus * len(problem.choices))
    return "its tables would be too large" if problem.lights * per_light > MOST_BEAM_ENTRIES else ""


def _guess_beam(problem: Problem) -> Forecast:
    """The time of its first round, which most often succeeds."""
    seconds = 0.03 + 1e-4 * problem.lights * len(problem.choices)
    return Forecast(seconds, weight=tuning.UNRIVALLED, reason="any way to put the pieces down is a cheapest one")


def _guess_halves(problem: Problem) -> Forecast:
    """The time to try every way. Where solutions are many, the first comes far sooner."""
    placings = math.prod(map(len, problem.choices))
    seconds = 1e-7 * max(2 * math.sqrt(placings), placings / tuning.MOST_TAILS)
    return Forecast(seconds, weight=tuning.IDEAL, reason="each piece is put down once")


HALVES = _method(
    "halves",
    "algebra.pieces.halves.Halves",
    _guess_halves,
    handles=LINEAR - {Feature.CLOSEST} | ON_COUNTS,
    obstacle=_too_many_placings,
)
BEAM = _method(
    "beam",
    "algebra.pieces.widening.Widening",
    _guess_beam,
    handles=LINEAR - {Feature.CLOSEST} | ON_COUNTS,
    obstacle=_too_large_for_a_beam,
)
SIEVE = _method(
    "sieve",
    "algebra.under_constraints.Sieve",
    _guess_elimination,
    handles=LINEAR | ON_COUNTS,
    obstacle=_may_go_full_circle,
)
RELAXED = _method(
    "relaxed",
    "algebra.under_constraints.Relaxed",
    _guess_relaxed,
    handles=LINEAR | ON_COUNTS,
    obstacle=_too_large_to_eliminate,
)


# integer


def _too_large_a_program(problem: Problem) -> str:
    if not tools.HAS_CP_SAT:
        return "it needs CP-SAT"
    requirements = problem.requirements
    if (terms := problem.wiring.size + requirements.terms) > MOST_TERMS:
        return f"its program would have {terms:,} terms, and the limit is {MOST_TERMS:,}"
    switch, light, step = problem.edges
    per_press = problem.costs.copy()  # for each switch, what one press adds to the objective and all the rows together
    np.add.at(per_press, switch, np.minimum(abs(step), problem.states[light]))
    per_press[problem.locked] = 0
    greatest_sum = sum(size * presses for size, presses in zip(per_press.tolist(), problem.most_presses, strict=True))
    greatest_sum += 2 * requirements.size * max((problem.most_presses[s] + 1 for s in requirements.named), default=1)
    return "its sums would not fit in 64 bits" if greatest_sum > MOST_SUM else ""


def _guess_cp_sat(problem: Problem) -> Forecast:
    """The time to load CP-SAT and write the model. Its search cannot be foreseen, so structure sets the weight."""
    seconds = tuning.CP_SAT_LOADING + 2e-6 * problem.wiring.size
    unknowns, equations = _unknowns(problem), _equations(problem)
    if problem.choices:
        return Forecast(round=seconds, weight=tuning.PLAUSIBLE, reason="there are quotas")
    if _has_requirements_for_cp_sat(problem):
        return Forecast(tuning.QUICK_LOCK, seconds, tuning.IDEAL, "there are requirements")
    if not reducible(problem):
        return Forecast(tuning.QUICK_LOCK, seconds, tuning.SUITED, "the counts are bounded or large")
    if unknowns > tuning.FAR_UNDERDETERMINED * equations and _is_sparse(problem):
        return Forecast(round=seconds, weight=tuning.IDEAL, reason="the equations are sparse, and few for the switches")
    if _is_underdetermined(problem) and problem.modulus > tuning.FEW_STATES:
        return Forecast(
            round=seconds, weight=tuning.SUITED, reason="there are many states, and more switches than equations"
        )
    if _is_underdetermined(problem):
        return Forecast(weight=tuning.PLAUSIBLE, reason="there are more switches than equations")
    if problem.closest:
        return Forecast(round=seconds, weight=tuning.PLAUSIBLE, reason="the nearest boards may be too many for algebra")
    return Forecast(round=seconds, weight=tuning.LONG_SHOT, reason="it is a long shot")


CP_SAT = _method(
    "cp-sat",
    "integer.integer_search.outcomes",
    _guess_cp_sat,
    handles=UNORDERED - {Feature.COUNT_FUNCTIONS},
    obstacle=_too_large_a_program,
)


# sat


def _too_many_clauses(problem: Problem) -> str:
    from flipkit.backends.sat.encoding import size_refusal

    return size_refusal(problem)


def _guess_linear_search(problem: Problem) -> Forecast:
    if problem.limits_counts and not _has_requirements_for_cp_sat(problem):
        return Forecast(round=0.1, weight=tuning.SUITED, reason="there are constraints on the counts")
    return Forecast(round=0.1, weight=tuning.PLAUSIBLE, reason="a SAT solver may find a short proof")


LINEAR_SEARCH = _method(
    "tightening",
    "sat.linear_search.outcomes",
    _guess_linear_search,
    handles=UNORDERED,
    obstacle=_too_many_clauses,
)


# paths


A_STAR = _method(
    "a-star",
    "paths.shortest_path.Paths",
    lambda _: Forecast(tuning.QUICK_LOCK, weight=tuning.SUITED, reason="the order of presses matters"),
    handles=MOVE_BY_MOVE,
    obstacle=lambda problem: "" if problem.ordered else "it is for puzzles in which the order of presses matters",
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


def _too_many_vectors(problem: Problem) -> str:
    is_few = _press_vectors(problem) < math.inf
    return "" if is_few else f"there are more than 2^{math.log2(MOST_VECTORS):.0f} press vectors to try"


def _guess_vectors(problem: Problem) -> Forecast:
    """Up to 2^16 vectors are listed, and all the others are compared with those."""
    vectors = _press_vectors(problem)
    seconds = 3e-6 * min(vectors, 2**16) + (2e-7 if problem.closest else 5e-9) * vectors
    return Forecast(seconds, weight=0)


def _too_many_boards(problem: Problem) -> str:
    what = "boards and tallies of the quotas" if problem.quotas else "boards"
    return "" if entries(problem) < math.inf else f"there are more than 2^{math.log2(MOST_BOARDS):.0f} {what} to try"


def _guess_boards(problem: Problem) -> Forecast:
    """Every move is undone on every entry, in about as many sweeps as the lights have states and the quotas tallies.

    Conditions and avoided boards can make a maze, with a sweep for each entry. Unless even that would be over before
    Numba is loaded, no guess is made, so that the time goes to A*, which meets each entry once at most. The same
    goes for a user's function, which may be slow.
    """
    size = entries(problem)
    sweep = 2e-5 * len(problem.moves)
    may_be_a_maze = problem.minds_every_board and sweep * size > tuning.NUMBA_LOADING
    if may_be_a_maze or Feature.BOARD_FUNCTIONS in problem.features:
        return Forecast(weight=0)
    sweeps = int(problem.states.sum() + problem.quotas.tops.sum())
    return Forecast(1e-7 * size * len(problem.moves) + sweep * sweeps, weight=0)


VECTORS = _method(
    "vectors",
    "enumerate.vectors.Vectors",
    _guess_vectors,
    handles=UNORDERED,
    obstacle=_too_many_vectors,
)
BOARDS = _method(
    "boards",
    "enumerate.bellman_ford.Boards",
    _guess_boards,
    handles=MOVE_BY_MOVE,
    obstacle=_too_many_boards,
)


BACKENDS: dict[str, Sequence[PuzzleMethod]] = {
    "enumerate": (VECTORS, BOARDS),
    "sat": (LINEAR_SEARCH,),
    "algebra": (ELIMINATION, BUCKETS),
    "integer": (CP_SAT,),
    "paths": (A_STAR,),
}
BUILT_IN = "auto", *BACKENDS


def methods_of(backend: str, problem: Problem) -> Sequence[PuzzleMethod]:
    """The methods of the back end of that name.

    Where elimination applies, `auto` leaves out enumeration and SAT, whose work algebra's searches do faster.
    """
    if backend != "auto":
        return BACKENDS[backend]
    if problem.requirements:
        return HALVES, BEAM, SIEVE, CP_SAT, RELAXED, LINEAR_SEARCH, VECTORS
    if problem.quotas:
        return A_STAR, HALVES, BEAM, SIEVE, LINEAR_SEARCH, CP_SAT, RELAXED, VECTORS, BOARDS
    if ELIMINATION.refusal(problem):
        return A_STAR, CP_SAT, VECTORS, BOARDS, LINEAR_SEARCH
    return ELIMINATION, BUCKETS, CP_SAT


def refusal(methods: Sequence[PuzzleMethod], problem: Problem) -> str:
    """Why none of the methods applies; empty if one does."""
    reasons = []
    for method in methods:
        if not (reason := method.refusal(problem)):
            return ""
        reasons.append(reason)
    return ", and ".join(dict.fromkeys(reasons))


def certified(
    portfolio: Portfolio[Problem, Best, Outcome], board: Array, best: Best, limits: Limits
) -> Stream[Outcome]:
    """The portfolio's outcomes. Elimination has the last word on an unsolvable board, since it gives a certificate."""
    with closing(portfolio(board, best, limits)) as outcomes:
        verdict = yield from next_of(outcomes)
        elimination = next((method for method in portfolio.guesses if method.name == ELIMINATION.name), None)
        if elimination and verdict and verdict.solution is None and verdict.certificate is None:
            yield Stage(ELIMINATION.name, "only it gives a certificate")
            with suppress(GaveUp, TooLarge):
                last_word = yield from first_of(portfolio.search(elimination, board, best, limits))
                if last_word.solution is not None:
                    raise WrongAnswer(f"{verdict.backend} claimed that there is no solution, but one was found")
                verdict = last_word
        yield verdict
        yield from outcomes
