"""Exact searches for the cheapest of `start + quiet pattern`. Each file opens with why its method works."""
