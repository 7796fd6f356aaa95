hex: 2
states: 4
start: 12/301/23
