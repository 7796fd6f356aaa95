cube: 1
toggles: adjacent
start: 0/1/1/1/1/0
