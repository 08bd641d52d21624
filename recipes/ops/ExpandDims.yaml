# A new axis of size 1 before the last one.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ExpandDims, inputs: [x, -2], output: y}
