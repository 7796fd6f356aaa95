"""What every back end runs on: work as generators, limits, the portfolio, and the ways in to Numba and CP-SAT."""
