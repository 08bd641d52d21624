# The same 24 elements as four rows; -1 takes the rest.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Reshape, inputs: [x, [4, -1]], output: y}
