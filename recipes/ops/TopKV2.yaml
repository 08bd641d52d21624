# The three largest elements of each row, and their indices.
operands:
  x: {shape: [2, 10]}
operations:
  - {type: TopKV2, inputs: [x, 3], outputs: [values, indices]}
