name: Rotating cubes
description: Make five cubes face the same way. Striking one turns it and its neighbours.
states: 4
switches:
  a: [a, b]
  b: [a, b, c]
  c: [b, c, d]
  d: [c, d, e]
  e: [d, e]
goal: uniform
