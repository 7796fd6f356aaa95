"""What the tests share: random puzzles, brute forces, and each route to an answer."""
