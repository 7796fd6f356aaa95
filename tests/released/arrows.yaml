graph:
  nodes: [c, b, a, d]
  edges: [[a, b], [b, c], [c, a]]
  directed: true
start: 1 0 1 1
