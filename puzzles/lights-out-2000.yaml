name: Lights Out 2000
description: Lights Out in which each light cycles through three states.
grid: 5x5
toggles: self+adjacent
states: 3
