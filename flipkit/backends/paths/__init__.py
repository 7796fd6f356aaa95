"""The `paths` back end: where order matters, the cheapest path from board to board."""
