graph: {file: rooms.csv}
states: 3
start: 1 0 2
