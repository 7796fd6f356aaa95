name: The Pilots Brothers' refrigerator
description: Open all sixteen handles. Turning one flips its whole row and column.
grid: 4x4
toggles: row+column
symbols: "-+" # open, closed
