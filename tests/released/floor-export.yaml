shape: |
  .+x+.
  g+L++
toggles: self+adjacent
tiles:
  +: {reversible: true}
  x: {toggles: self+diagonal}
  L: {locked: true}
  g: {stencil: .1./1.1/.1., cost: 3}
states: 3
closest: true
start: |
  .120.
  01210
