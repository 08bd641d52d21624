# a / b. Seeded inputs keep b from zero.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [2, 4, 8]}
  b: {shape: [2, 4, 8]}
operations:
  - {type: StablehloDivide, inputs: [a, b], output: y}
