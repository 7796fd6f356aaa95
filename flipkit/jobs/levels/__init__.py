"""The ways to draw new levels."""
