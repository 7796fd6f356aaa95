name: Lights Out Cube
description: Lights Out on the faces of a cube. Presses reach round the edges.
cube: 3 # a board lists the faces U, L, F, R, B, D
toggles: self+adjacent
