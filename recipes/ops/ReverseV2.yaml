# Turns an image upside down and mirrors it.
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: ReverseV2, inputs: [x, [1, 2]], output: y}
