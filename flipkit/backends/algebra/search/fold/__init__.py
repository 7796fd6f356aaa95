"""Fold and bound, the branch-and-bound search for structured puzzles such as grids.

- `branch_and_bound` explains the idea, and walks the top of the tree in the order that `decision_order` chooses.
- `long_search` hands out the rest of the tree to `workers`, and `ledger` records what is left of it.
- `tasks` packs one stretch of the tree as plain arrays.
- `fold_loops` is the compiled search of a stretch, and `lanes` gives it vector instructions.
"""
