name: Pancakes
description: Turn a row of pancakes happy side up, with a flipper that turns three at a time.
grid: 1x8
symbols: "+-"
pieces: {flipper: xxx}
