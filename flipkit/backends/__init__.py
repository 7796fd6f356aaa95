"""Three independent ways to find the cheapest solution of a System."""
