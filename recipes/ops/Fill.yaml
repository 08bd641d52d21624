# One value everywhere.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  value: {shape: []}
operations:
  - {type: Fill, inputs: [[2, 3, 4], value], output: y}
