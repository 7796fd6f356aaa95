name: Flip Game
description: POJ 1753. Make the pieces all white or all black.
grid: 4x4
toggles: self+adjacent
symbols: wb
goal: uniform
