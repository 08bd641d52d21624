# Graphs that look like PRelu.
matrix:
  case:
    slope_above_one: &base # the maximum then picks the scaled positive values
      operands: {x: {shape: [4, 3]}}
      operations:
        - &mul {type: Mul, inputs: [x, [0.25, 2, 0.5]], output: scaled}
        - &max {type: Maximum, inputs: [x, scaled], output: y}
      outputs: [y]
    adds_an_axis: {<<: *base, operations: [{<<: *mul, inputs: [x, [[[0.25]], [[0.5]]]]}, *max]}
    part_is_output: {<<: *base, operations: [{<<: *mul, inputs: [x, 0.25]}, *max], outputs: [y, scaled]}
    other_input:
      <<: *base
      operands: {x: {shape: [4, 3]}, other: {shape: [4, 3]}}
      operations: [{<<: *mul, inputs: [other, 0.25]}, *max]
    kink_at_one:
      <<: *base
      operations:
        - {type: ReLU, inputs: [x], output: positive}
        - {type: Minimum, inputs: [x, 1], output: low}
        - {type: Mul, inputs: [low, 0.25], output: negative}
        - {type: Add, inputs: [positive, negative], output: y}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fuse-prelu], leaves: unchanged}
