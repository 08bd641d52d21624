# The largest element over height and width.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - {type: ReduceMax, inputs: [x, [1, 2]], output: y}
