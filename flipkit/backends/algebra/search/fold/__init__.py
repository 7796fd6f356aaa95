"""Fold and bound, the search for structured puzzles such as grids.

`method` explains it and walks the top of the tree, in the order that `plan` gives. Below that, `run` hands out `tasks`
for the compiled `kernel`, which works on the vectors of `lanes`, and keeps what is left to do in a `ledger`.
"""
