name: Berlekamp's switching game
description: Leave as few lights on as you can. A switch flips a whole row or a whole column.
grid: 10x10
toggles: lines
closest: true
