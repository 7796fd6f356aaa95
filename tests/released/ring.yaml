graph: {generator: cycle_graph, args: [7]}
start: 1
