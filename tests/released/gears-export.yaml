name: Geared lock
description: Turn four wheels to 0. Each turns either way, and drives its neighbours the other way.
lights: [a, b, c, d]
switches:
  a: {a: 1, b: -1}
  b: {a: -1, b: 1, c: -1}
  c: {b: -1, c: 1, d: -1}
  d: {c: -1, d: 1}
states: [5, 7, 8, 11]
reversible: true
start: 3 2 6 4
