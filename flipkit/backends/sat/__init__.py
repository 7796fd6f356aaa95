"""The `sat` back end: the equations as clauses, and a cost bound tightened until it cannot be met."""
