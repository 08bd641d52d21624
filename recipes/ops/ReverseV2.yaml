# Turns an image upside down and mirrors it.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: ReverseV2, inputs: [x, [1, 2]], output: y}
