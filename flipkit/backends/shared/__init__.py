"""What every back end runs on: limits, progress, the portfolio, and the ways in to Numba, CP-SAT and a cluster."""
