name: Mixed tiles
description: Turn every light off. A tile marked + flips the cells beside it too, and one marked x those at its corners.
shape: |
  .+x+.
  +x+x+
  x+++x
  +x+x+
  .+x+.
tiles:
  "+": self+adjacent
  x: self+diagonal
