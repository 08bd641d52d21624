# Each frame after the two before it. The first one stands in for those that it lacks.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [5]}
operations:
  - {type: SignalStacker, inputs: [x], outputs: [y, valid], options: {stacker_left_context: 2}}
