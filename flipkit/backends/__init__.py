"""Independent ways to find the cheapest solution of a Problem."""
