# Each vector along the last axis, scaled to length 1.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: L2Normalize, inputs: [x], output: y}
