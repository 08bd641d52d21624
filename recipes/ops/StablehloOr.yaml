# The bits that a or b has. StableHLO does not broadcast.
matrix: {precision: [float32]}
precision: $precision
operands:
  a: {type: int32, shape: [2, 4, 8]}
  b: {type: int32, shape: [2, 4, 8]}
operations:
  - {type: StablehloOr, inputs: [a, b], output: y}
