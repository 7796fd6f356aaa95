name: Shapeshifter
description: Put each of six pieces down exactly once. A piece advances the cells under it.
grid: 4
states: 3
pieces:
  hook: xx/x.
  tee: xxx/.x.
  bar: x/x/x
  zed: xx./.xx
  block: xx/xx
  cup: x.x/xxx
quotas:
  - {each: piece, exactly: 1}
