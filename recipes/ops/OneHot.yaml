# A row of five for each index: 0.9 at the index, and 0.025 elsewhere.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  indices: {type: int32, shape: [2, 3]}
operations:
  - {type: OneHot, inputs: [indices, 5, 0.9, 0.025], output: y, options: {axis: -1}}
