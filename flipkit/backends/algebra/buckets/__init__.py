"""Bucket elimination, for sparse systems with too many quiet patterns to search."""
