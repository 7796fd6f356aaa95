name: Orbix
description: Light all twelve buttons of a ball. A press flips its five neighbours, not itself.
graph:
  generator: icosahedral_graph
toggles: adjacent
goal: 1 # one symbol fills the board
