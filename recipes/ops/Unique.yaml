# The distinct elements in the order they first appear, and the index of each element among them.
operands:
  x: {type: int32, shape: [40]}
operations:
  - {type: Unique, inputs: [x], outputs: [values, indices]}
