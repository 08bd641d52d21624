# Zeros in the shape of the input.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ZerosLike, inputs: [x], output: y}
