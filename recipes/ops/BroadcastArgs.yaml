# The shape to which two shapes of different ranks broadcast.
matrix: {precision: [float32]}
precision: $precision
operands:
  a: {type: int32, shape: [2]}
operations:
  - {type: BroadcastArgs, inputs: [a, [5, 1, 1]], output: y}
