grid: 2x3
toggles: row+column
symbols: "-+"
start: +++/+++
