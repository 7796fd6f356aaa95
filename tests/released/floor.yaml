shape: |
  .+x+.
  g+L++
states: 3
tiles:
  "+": {reversible: true}
  x: self+diagonal
  L: {locked: true}
  g: {stencil: .1./1.1/.1., cost: 3}
start: 120/01210
closest: true
