# Three values in a 3x4 matrix of -1.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  values: {shape: [3]}
operations:
  - {type: SparseToDense, inputs: [[[0, 1], [1, 3], [2, 0]], [3, 4], values, -1.0], output: y}
