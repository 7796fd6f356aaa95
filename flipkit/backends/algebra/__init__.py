"""The `algebra` back end: eliminate to find one solution, then search the quiet patterns for the cheapest."""
