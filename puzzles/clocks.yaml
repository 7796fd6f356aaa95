name: The Clocks
description: IOI 1994. Turn nine clocks to twelve with nine numbered moves. State 0 is twelve, 1 is three, 2 is six and 3 is nine.
states: 4
switches:
  1: ["1,1", "1,2", "2,1", "2,2"]
  2: ["1,1", "1,2", "1,3"]
  3: ["1,2", "1,3", "2,2", "2,3"]
  4: ["1,1", "2,1", "3,1"]
  5: ["1,2", "2,1", "2,2", "2,3", "3,2"]
  6: ["1,3", "2,3", "3,3"]
  7: ["2,1", "2,2", "3,1", "3,2"]
  8: ["3,1", "3,2", "3,3"]
  9: ["2,2", "2,3", "3,2", "3,3"]
