name: Berlekamp's switching game
description: Leave as few lights on as you can. A switch flips a whole row or a whole column.
grid: 3x4
toggles: lines
closest: true
start: |
  1000
  0111
  0010
