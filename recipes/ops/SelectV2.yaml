# a where the condition is true and b elsewhere, all three broadcast.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  condition: {type: bool, shape: [4, 8]}
  a: {shape: [2, 1, 8]}
  b: {shape: [4, 1]}
operations:
  - {type: SelectV2, inputs: [condition, a, b], output: y}
