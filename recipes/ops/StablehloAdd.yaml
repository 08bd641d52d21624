# a + b. StableHLO does not broadcast.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  a: {shape: [2, 4, 8]}
  b: {shape: [2, 4, 8]}
operations:
  - {type: StablehloAdd, inputs: [a, b], output: y}
