name: Lit-only Lights Out
description: Lights Out in which only a lit button can be pressed.
grid: 5x5
toggles: self+adjacent
lit-only: true
