name: Valves
switches: {a: [x], b: [x, y], "c d": [y]}
states: 4
reversible: [a]
costs: [1000000, 2, 3]
require:
  - a <= b
  - "2*a + 3*'c d' <= 9"
  - not (b and 'c d') or (a == 0) + (b > 1) >= 1
start: 1 2
