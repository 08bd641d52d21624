# Cuts the middle axis into parts of 1, 4 and 2; -1 takes the rest.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 7, 3]}
operations:
  - {type: SplitV, inputs: [x, [1, -1, 2], 1], outputs: [a, b, c]}
