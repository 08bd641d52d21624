# The sizes of the axes, as int32.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Shape, inputs: [x], output: y}
