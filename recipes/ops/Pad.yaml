# Zeros around an image, more on some sides than on others.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: Pad, inputs: [x, [[0, 0], [1, 2], [3, 0], [0, 0]]], output: y}
