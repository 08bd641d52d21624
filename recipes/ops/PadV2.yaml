# Pads an image with -1.5.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: PadV2, inputs: [x, [[0, 0], [1, 2], [3, 0], [0, 0]], -1.5], output: y}
