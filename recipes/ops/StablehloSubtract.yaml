# a - b. StableHLO does not broadcast.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [2, 4, 8]}
  b: {shape: [2, 4, 8]}
operations:
  - {type: StablehloSubtract, inputs: [a, b], output: y}
