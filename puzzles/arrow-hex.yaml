name: Arrow hexagon
description: Point every arrow up, shown as 1. A press turns a cell and its neighbours.
hex: 4
toggles: self+adjacent
states: 6
symbols: "123456"
