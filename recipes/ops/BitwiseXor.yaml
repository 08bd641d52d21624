# The bits in which a and b differ, broadcast.
matrix: {precision: [float32]}
precision: $precision
operands:
  a: {type: int32, shape: [2, 1, 8]}
  b: {type: int32, shape: [4, 8]}
operations:
  - {type: BitwiseXor, inputs: [a, b], output: y}
