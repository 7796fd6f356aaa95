"""The `enumerate` back end: try everything, and pick the answer by its definition."""
