# One matrix for each place along the middle axis.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Unpack, inputs: [x], outputs: [a, b, c], options: {axis: 1}}
