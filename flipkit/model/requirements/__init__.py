"""Requirements on an answer's counts.

`syntax` reads a text as a `formula`. A `table` holds a puzzle's formulas and functions, and evaluates them as they were
written. `inequalities` lowers them for the solvers that cannot.
"""
