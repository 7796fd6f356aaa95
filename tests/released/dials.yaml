states: 6
lights: [left, right, "on"]
switches:
  a: {left: 2, right: -1}
  b: [left, "on"]
  c: [right]
costs: {a: 3}
start: 1 2 3
goal: uniform
