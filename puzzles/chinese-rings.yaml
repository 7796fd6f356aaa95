name: Chinese rings
description: Take nine rings off their loop. A ring moves only while the one before it is on and all earlier ones are off.
switches: {1: [1], 2: [2], 3: [3], 4: [4], 5: [5], 6: [6], 7: [7], 8: [8], 9: [9]}
when:
  2: {1: 1}
  3: {1: 0, 2: 1}
  4: {1: 0, 2: 0, 3: 1}
  5: {1: 0, 2: 0, 3: 0, 4: 1}
  6: {1: 0, 2: 0, 3: 0, 4: 0, 5: 1}
  7: {1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 1}
  8: {1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 7: 1}
  9: {1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 7: 0, 8: 1}
