name: Valves
lights: [x, y]
switches:
  a: [x]
  b: [x, y]
  c d: [y]
states: 4
reversible: [a]
require: [a <= b, 2*a + 3*'c d' <= 9, not (b and 'c d') or (a == 0) + (b > 1) >= 1]
costs: {a: 1000000, b: 2, c d: 3}
start: 1 2
