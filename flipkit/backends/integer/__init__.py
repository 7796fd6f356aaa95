"""The `integer` back end: the puzzle as an integer program, on CP-SAT."""
