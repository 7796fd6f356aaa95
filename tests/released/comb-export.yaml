hex: |
  . o s .
   o L o o
  . o o .
toggles: self+adjacent
tiles:
  o: {}
  s: {toggles: self, cost: 3}
  L: {locked: true}
start: |
  .11.
  0000
  .01.
zero-is-lit: true
