grid: 4
states: 3
pieces: {bar: xxx, hook: xx/x.}
costs: {hook: 2}
quotas:
  - {each: piece, at-least: 1}
  - {switches: [bar], at-most: 2}
  - {each: switch, at-most: 1}
start: 2220/0220/0200/0222
