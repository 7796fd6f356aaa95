"""Puzzles and results for people: sentences, terminal drawings and SVG."""
