# Puts one row and two columns of 0.5 between neighbours.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 4]}
operations:
  - {type: Dilate, inputs: [x, [2, 3], 0.5], output: y}
