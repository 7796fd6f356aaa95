name: Lights Out
description: Turn every light off. A press flips a light and its four neighbours.
grid: 5x5
toggles: self+adjacent
