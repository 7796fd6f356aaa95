name: Alien Tiles
description: A press advances its whole row and column through four colours.
grid: 7x7
toggles: row+column
states: 4
