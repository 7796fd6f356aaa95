format: 1
name: Garden
description: A shape, with every setting that a shape takes.
shape: |
  ooo
  o.o
stencil: |
  .1.
  .12
  ...
wrap: horizontal
states: 3
symbols: [low, mid, high]
costs: {"1,1": 5}
locked: [2 3]
tie-break: counts
start: high low mid/low . mid
goal: low low low/low . ?
