# The bits that a and b share. StableHLO does not broadcast.
matrix: {precision: [float32]}
precision: $precision
operands:
  a: {type: int32, shape: [2, 4, 8]}
  b: {type: int32, shape: [2, 4, 8]}
operations:
  - {type: StablehloAnd, inputs: [a, b], output: y}
