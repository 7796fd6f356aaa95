grid: 4
pieces: {bar: xxx, hook: xx/x.}
states: 3
quotas:
- {each: piece, at-least: 1}
- switches: [bar]
  at-most: 2
- {each: switch, at-most: 1}
costs: {hook: 2}
start: |
  2220
  0220
  0200
  0222
