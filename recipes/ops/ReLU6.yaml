# x, held between 0 and 6.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ReLU6, inputs: [x], output: y}
