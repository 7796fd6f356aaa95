name: Lights Out Mini
description: Lights Out on a board whose opposite edges meet.
grid: 4x4
toggles: self+adjacent
wrap: true
