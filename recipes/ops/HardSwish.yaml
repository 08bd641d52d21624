# x * relu6(x + 3) / 6.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: HardSwish, inputs: [x], output: y}
