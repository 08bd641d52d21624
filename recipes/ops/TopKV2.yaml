# The three largest elements of each row, and their indices.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 10]}
operations:
  - {type: TopKV2, inputs: [x, 3], outputs: [values, indices]}
