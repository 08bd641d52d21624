# The distinct elements in the order they first appear, and the index of each element among them.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [10]}
operations:
  - {type: Unique, inputs: [x], outputs: [values, indices]}
test:
  inputs: {x: {values: [3, -1, 3, 0, 2.5, -1, -4, 0, 3, 1]}}
