states: 300
switches: {a: {x: 7, y: 1}, b: {y: 11}, c: {x: 2}}
start: 5 9
