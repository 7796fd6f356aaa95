name: Merlin's Magic Square
description: Light the border. Corners, sides and the centre each have their own move.
switches:
  # A corner toggles its 2x2 block, a side its border line, and the centre its plus.
  "1,1": ["1,1", "1,2", "2,1", "2,2"]
  "1,2": ["1,1", "1,2", "1,3"]
  "1,3": ["1,2", "1,3", "2,2", "2,3"]
  "2,1": ["1,1", "2,1", "3,1"]
  "2,2": ["1,2", "2,1", "2,2", "2,3", "3,2"]
  "2,3": ["1,3", "2,3", "3,3"]
  "3,1": ["2,1", "2,2", "3,1", "3,2"]
  "3,2": ["3,1", "3,2", "3,3"]
  "3,3": ["2,2", "2,3", "3,2", "3,3"]
goal: |
  111
  101
  111
