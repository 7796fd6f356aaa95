"""Every threshold that decides which method runs, with its reason. None of them can change an answer.

Seconds are those of one core of a few GHz. Only their ratios matter.
"""

from typing import NamedTuple

FEW_STATES = 16
"""With more states than this, algebra's searches branch too widely, and solutions lie so far apart that CP-SAT does
better on a reduced lattice than on the counts."""


class Tuning(NamedTuple):
    # How the portfolio shares out time.

    share: float = 0.05
    """The share of the favourite's expected time that another method of weight 1 may spend. It is small, so that a
    long proof loses little."""
    made_for: float = 5
    """The weight of a method on the very puzzles that it was made for, as buckets were for trees."""
    suited: float = 2
    """The weight of a method that the puzzle's structure suits. It starts once the favourite expects over a second."""
    plausible: float = 0.3
    """The weight of a method that sometimes wins on such puzzles."""
    long_shot: float = 0.1
    """The weight of a method that seldom wins on such puzzles. It gets a tenth of a search that looks hopeless."""
    first_look: float = 2
    """The weight of a search of a part until its first round, which alone can tell how long it would take."""
    most_aside: float = 10
    """The most seconds that each other search of a part may take before fold begins. Fold's proof is one round, and a
    proof of hours should not wait minutes to begin."""
    most_aside_with_executor: float = 1
    """The same where a cluster stands idle until fold begins."""

    # Turns, for the methods that take a whole puzzle.

    first_turn: float = 0.03
    """Seconds. That is enough for most small puzzles, which then never meet a second method."""
    longest_turn: float = 1
    """Seconds, for a method that can be paused. Turns grow up to this, so that changing over costs next to nothing."""

    # What it takes to start a method.

    numba_loading: float = 1
    """Seconds to import Numba and load a compiled loop from its cache."""
    cp_sat_loading: float = 0.15
    """Seconds to import CP-SAT and write a small model."""
    quick_lock: float = 0.02
    """Seconds expected of A* or CP-SAT on a lock, not counting their loading. That is paid once in a process, and a
    program that solves many locks would lose by never paying it."""

    # Structure.

    sparse: float = 8
    """The most lights that a switch changes, on average, in a sparse puzzle. Buckets take no other."""
    tree_like: float = 3.5
    """The same average, up to which buckets are at their best. A tree has 3. A grid has 5, and is too wide for them
    once it is hard."""
    underdetermined: float = 1.2
    """Switches for each equation, from which the quiet patterns are too many for algebra's searches. Buckets then suit
    a sparse puzzle, and CP-SAT is plausible."""
    far_underdetermined: float = 2.5
    """Switches for each equation, from which an answer presses few of them. CP-SAT then suits a sparse puzzle."""

    # Searches of a part.

    most_listed: int = 2**21
    """Entries of a list of every quiet pattern. Pricing that many takes a millisecond or so."""
    most_tabulated: int = 2**25
    """Updates of a table of every effect: a tenth of a second, which the boards of a pack then share."""
    symmetric_from: int = 2**36
    """Quiet patterns. With fewer, the whole search takes seconds at most, and a better start would save little."""
    symmetric_soon: float = 5
    """Seconds. A search of the symmetric solutions that would end within this gets the weight `symmetric_weight`."""
    symmetric_weight: float = 20
    """It is high because the best symmetric solution is often the cheapest of all, and shortens every proof."""
    descent_from: int = 2**19
    """Entries in the quiet patterns. With fewer, the other searches have a fair solution within a second."""
    most_ties: int = 2048
    """Cheapest solutions that a search keeps. With more, it breaks the tie by fixing one switch at a time."""

    # Sizes of the work inside a method.

    most_tails: int = 2**22
    """Ways to put the last pieces down that `halves` sorts. That cannot be interrupted, and takes half a second."""
    beam_entries: int = 2**23
    """Entries in all the levels of fold's first, heuristic descent: about a twentieth of a second."""
    subtrees_a_task: int = 32
    """The fewest subtrees that fold's compiled search is started on. It works on 32 at once."""
    task_work: int = 2**30
    """Rows of 32 lanes in a task of fold's: a few seconds, so that little is lost with a worker, or sent to one."""
    longest_equation: int = 7
    """Terms. Buckets cut a longer equation into a chain of short ones."""
    compiled_order_from: int = 10_000
    """Unknowns, from which buckets choose their order in compiled code."""
    dense_elimination_rate: float = 2e9
    """Byte operations a second, which decides where a sparse chase pays for loading Numba."""
