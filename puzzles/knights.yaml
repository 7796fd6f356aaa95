name: Knights
description: A press flips a light and those a knight's move away.
grid: 5x5
toggles: self+knight
