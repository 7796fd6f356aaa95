"""The greedy order, compiled, for systems so large that Numba takes less time to load than plain Python would."""

from flipkit.backends.algebra.buckets.order import greedy_order
from flipkit.backends.shared.compiler import kernel

compiled_order = kernel(greedy_order)
