# The larger of a and b. StableHLO does not broadcast.
operands:
  a: {shape: [2, 4, 8]}
  b: {shape: [2, 4, 8]}
operations:
  - {type: StablehloMaximum, inputs: [a, b], output: y}
