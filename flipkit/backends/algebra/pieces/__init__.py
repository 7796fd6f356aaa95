"""Pieces that are each put down exactly once, at the same cost anywhere. Any solution is then a cheapest one."""
