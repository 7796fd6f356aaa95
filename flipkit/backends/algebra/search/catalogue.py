"""Every method that searches a part for the cheapest solution, for the portfolio to choose from.

`listing` and `table` settle a small part at once, and what they prepare makes each further board nearly free. So where
one of them applies, no other method does. A method's obstacle gives the reason that it does not apply to a part, or ""
if it does. The constants in the guesses are rough timings in seconds.
"""

import math
from collections.abc import Callable

from flipkit.backends.algebra.modular import Words
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search import sums
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate, Method, imported
from flipkit.backends.shared.portfolio import Search
from flipkit.backends.shared.tools import COMPILER
from flipkit.backends.shared.tuning import Tuning

PartMethod = Method[Part, Search[Best]]


def _search(path: str) -> Callable[[Part, Limits], Search[Best]]:
    """The `prepare` function for the class at this path within the folder."""
    return lambda part, limits: imported(f"algebra.search.{path}")(part, limits.tuning)


def _is_listed(part: Part, tuning: Tuning) -> bool:
    return part.size * sums.terms(part) <= tuning.most_listed


def _is_tabulated(part: Part, tuning: Tuning) -> bool:
    return not _is_listed(part, tuning) and part.boards * part.switches * (part.states - 1) <= tuning.most_tabulated


def _small_part_obstacle(part: Part, tuning: Tuning) -> str:
    return "the part can be listed or tabulated" if _is_listed(part, tuning) or _is_tabulated(part, tuning) else ""


def _guess_information_sets(part: Part, tuning: Tuning) -> Estimate:
    """The time to find the sets: a pivot for each switch."""
    pivots = min(part.switches, 64 * len(part.patterns))
    return Estimate(pivots * (1e-4 + 1e-9 * part.patterns.size), weight=tuning.first_look)


def _meet_obstacle(part: Part, tuning: Tuning) -> str:
    fits_a_word = part.boards <= part.states ** Words(part.states).digits
    return _small_part_obstacle(part, tuning) or ("" if fits_a_word else "an effect does not fit in 64 bits")


def _guess_meet(part: Part, tuning: Tuning) -> Estimate:
    return Estimate(1e-4 * part.switches * (part.states - 1), weight=tuning.first_look, reason="there are few lights")


def _guess_fold(part: Part, tuning: Tuning) -> Estimate:
    """The time to plan the order of decisions, and to follow a beam down it."""
    planning = len(part.patterns) * (3e-3 + 2e-8 * part.patterns.size)
    beam = min(0.05, 1e-8 * min(part.size, 2**60) * part.switches)
    return Estimate(planning + beam, weight=tuning.first_look)


def _descent_obstacle(part: Part, tuning: Tuning) -> str:
    return _small_part_obstacle(part, tuning) or (
        "" if part.patterns.size >= tuning.descent_from else "the others start soon"
    )


def _symmetric_obstacle(part: Part, tuning: Tuning) -> str:
    return _small_part_obstacle(part, tuning) or (
        "" if part.size >= tuning.symmetric_from else "the whole search is short"
    )


LISTING = PartMethod(
    "listing",
    _search("listing.Listing"),
    lambda *_: Estimate(1e-3, 1e-3, weight=0, reason="there are few quiet patterns"),
    obstacle=lambda part, tuning: "" if _is_listed(part, tuning) else "there are too many quiet patterns",
)
TABLE = PartMethod(
    "table",
    _search("table.Table"),
    lambda *_: Estimate(0.1, 0.1, weight=0, reason="there are very few lights"),
    obstacle=lambda part, tuning: "" if _is_tabulated(part, tuning) else "there are too many lights, or few patterns",
)
INFORMATION_SETS = PartMethod(
    "information_sets",
    _search("information_sets.InformationSets"),
    _guess_information_sets,
    obstacle=_small_part_obstacle,
)
MEET = PartMethod("meet", _search("meet.Meet"), _guess_meet, obstacle=_meet_obstacle)
FOLD = PartMethod(
    "fold",
    _search("fold.method.Fold"),
    _guess_fold,
    obstacle=_small_part_obstacle,
    needs=COMPILER,
    resumes=True,
)
DESCENT = PartMethod(
    "descent",
    _search("descent.Descent"),
    lambda part, _: Estimate(1e-7 * part.patterns.size, weight=math.inf, reason="an early stop needs a fair solution"),
    obstacle=_descent_obstacle,
    proves=False,
)


def _symmetric(part: Part, limits: Limits) -> Search[Best]:
    from flipkit.backends.algebra.search.symmetric import Symmetric

    return Symmetric(part, limits.tuning, [LISTING, TABLE, INFORMATION_SETS, MEET, FOLD])


SYMMETRIC = PartMethod(
    "symmetric",
    _symmetric,
    lambda *_: Estimate(0.01, reason="a symmetric board tends to have a good symmetric solution"),
    obstacle=_symmetric_obstacle,
    proves=False,
)

METHODS = LISTING, TABLE, INFORMATION_SETS, MEET, FOLD, DESCENT, SYMMETRIC
