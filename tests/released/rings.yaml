switches: {a: [a], b: [b], c: [c]}
when:
  b: {a: 1}
  c: [{a: 0, b: 1}, {a: [1], b: [0, 1]}]
avoid: ["0 1 ?"]
tie-break: any
start: 1 0 1
