name: Fliptile
description: POJ 3279. Lights Out, with ties going to the smallest grid of counts.
grid: 4x4
toggles: self+adjacent
tie-break: counts
