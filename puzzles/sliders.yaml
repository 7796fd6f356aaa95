name: Four linked sliders
description: Centre four sliders. Each goes either way, drags others along, and jams at its ends.
states: 7
ends: stop
reversible: true
lights: [a, b, c, d]
switches:
  a: {a: 1, c: -1}
  b: {b: 1, a: 1}
  c: {c: 1}
  d: {d: 1, b: -1}
goal: 3
