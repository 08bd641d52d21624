# Each vector along the last axis, scaled to length 1.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: L2Normalize, inputs: [x], output: y}
