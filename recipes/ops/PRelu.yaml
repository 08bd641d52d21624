# A leaky ReLU with a slope for each channel.
matrix: {precision: [float32, float16, int8, uint8, int16, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
  alpha: {shape: [1, 1, 8], uniform: [0.05, 0.5]}
operations:
  - {type: PRelu, inputs: [x, alpha], output: y}
