name: Lights Out, apart
description: Turn every light off, but never press two cells that lie side by side.
grid: 3
require:
  - not ('1,1' and '1,2')
  - not ('1,1' and '2,1')
  - not ('1,2' and '1,3')
  - not ('1,2' and '2,2')
  - not ('1,3' and '2,3')
  - not ('2,1' and '2,2')
  - not ('2,1' and '3,1')
  - not ('2,2' and '2,3')
  - not ('2,2' and '3,2')
  - not ('2,3' and '3,3')
  - not ('3,1' and '3,2')
  - not ('3,2' and '3,3')
