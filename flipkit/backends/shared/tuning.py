"""The thresholds that steer the choice of a method, each with its reason. None of them can change an answer.

The limits beyond which a method is refused stand in `catalogue.py`, or with the method. Seconds are those of one core
of a few GHz.
"""

# How the portfolio shares out time.

SHARE = 0.05
"""The share of the favourite's expected time that another method of weight 1 may spend. It is small, so that a long
proof loses little."""
SHORTEST_TURN = 0.03
"""Seconds. That is enough for most small puzzles, which then never meet a second method."""
LONGEST_TURN = 1.0
"""Seconds. Turns grow up to this, so that changing over costs next to nothing."""

# Weights.

UNRIVALLED = 30
"""Of the beam, on pieces. Where it takes seconds, no exhaustive method would ever end."""
IDEAL = 5
"""Of a method on the very puzzles that it is for, as buckets are for trees."""
SUITED = 2
"""Of a method that the puzzle's structure suits. It starts once the favourite expects over a second."""
PLAUSIBLE = 0.3
"""Of a method that sometimes wins on such puzzles."""
LONG_SHOT = 0.1
"""Of a method that seldom wins on such puzzles. It gets a tenth of a search that looks hopeless."""
STANDBY = 0.01
"""Of a method that is wanted only at the start, and while another waits for a compile."""
UNTRIED = 2
"""Of a search of a part until its first round, which alone can tell how long it would take."""

# What it takes to start a method.

NUMBA_LOADING = 1.0
"""Seconds to import Numba and load a compiled loop from its cache."""
CP_SAT_LOADING = 0.5
"""Seconds to import CP-SAT and write a small model."""
PLAIN_A_STAR = 0.1
"""Seconds expected of A* without Numba. Once it is overdue, Numba is worth loading."""
QUICK_LOCK = 0.02
"""Seconds expected of A* or CP-SAT on a lock, not counting their loading. That is paid once in a process, and a program
that solves many locks would lose by never paying it."""

# Structure.

FEW_STATES = 16
"""With more states than this, algebra's searches branch too widely, and solutions lie so far apart that CP-SAT does
better on a reduced lattice than on the counts."""
SPARSE = 8.0
"""The most lights that a switch changes, on average, in a sparse puzzle. Buckets take no other."""
TREE_LIKE = 3.5
"""The same average, up to which buckets are at their best. A tree has 3. A grid has 5, and is too wide for them once it
is hard."""
UNDERDETERMINED = 1.2
"""Switches for each equation, from which the quiet patterns are too many for algebra's searches. Buckets then suit a
sparse puzzle, and CP-SAT is plausible."""
FAR_UNDERDETERMINED = 2.5
"""Switches for each equation, from which an answer presses few of them. CP-SAT then suits a sparse puzzle."""

# Searches of a part.

MOST_LISTED = 2**21
"""Entries of a list of every quiet pattern. Pricing that many takes a millisecond or so."""
MOST_TABULATED = 2**25
"""Updates of a table of every effect: a tenth of a second, which the boards of a pack then share."""
SYMMETRIC_FROM = 2**36
"""Quiet patterns. With fewer, the whole search takes seconds at most, and a better start would save little."""
DESCENT_FROM = 2**19
"""Entries in the quiet patterns. With fewer, the other searches have a fair solution within a second."""
MOST_TIES = 2048
"""Cheapest solutions that a search keeps. With more, it breaks the tie by fixing one switch at a time."""

# Sizes of the work inside a method.

MOST_TAILS = 2**22
"""Ways to put the last pieces down that `halves` sorts. That cannot be interrupted, and takes half a second."""
WIDEST_BEAM_BYTES = 2**29
"""Memory for the boards of the widest beam on pieces: about a million of them, which take half a minute."""
MOST_FREE_COUNTS = 2**15
"""Values of the counts that the equations of counters leave free. Trying more takes longer than CP-SAT does."""
BEAM_ENTRIES = 2**23
"""Entries in all the levels of fold's first, heuristic descent: about a twentieth of a second."""
SUBTREES_A_TASK = 32
"""The fewest subtrees that fold's compiled search is started on. It works on 32 at once."""
TASK_WORK = 2**30
"""Rows of 32 lanes in a task of fold's: a few seconds, so that little is lost with a worker, or sent to one."""
LONGEST_EQUATION = 7
"""Terms. Buckets cut a longer equation into a chain of short ones."""
COMPILED_ORDER_FROM = 10_000
"""Unknowns, from which buckets choose their order in compiled code."""
DENSE_ELIMINATION_RATE = 2e9
"""Byte operations a second, which decides where a sparse chase pays for loading Numba."""
