name: Four linked sliders
description: Centre four sliders. Each goes either way, drags others along, and jams at its ends.
lights: [a, b, c, d]
switches:
  a: {a: 1, c: -1}
  b: [a, b]
  c: [c]
  d: {b: -1, d: 1}
states: 7
ends: stop
reversible: true
start: 6 5 6 0
goal: '3'
