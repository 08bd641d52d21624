# TFLM aborts.
operands:
  x: {shape: [2, 3, 2, 3, 3, 4]}
operations:
  - {type: Slice, inputs: [x, [1, 1, 0, 1, 0, 2], [1, 2, 2, -1, 2, 2]], output: y}
