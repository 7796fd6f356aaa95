"""What is true of all the boards of a System: how many have each least cost, and the greatest."""
