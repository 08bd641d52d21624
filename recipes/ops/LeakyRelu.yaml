# x where it is positive, and a tenth of it elsewhere.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: LeakyRelu, inputs: [x], output: y, options: {alpha: 0.1}}
