"""Fold and bound, the branch-and-bound search for structured puzzles such as grids.

- `method` explains the idea, and walks the top of the tree.
- `plan` chooses the order of decisions.
- `run` hands out the rest of the tree, and `ledger` records what is left of it.
- `tasks` packs one stretch of the tree as plain arrays.
- `kernel` is the compiled search of a stretch, and `lanes` gives it vector instructions.
"""
