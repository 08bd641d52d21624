# Clamps in a row become one.
matrix:
  case:
    minimum_maximum: &base
      operands: {x: {shape: [4, 8]}}
      operations:
        - {type: Minimum, inputs: [x, 6], output: h}
        - {type: Maximum, inputs: [0, h], output: y}
      outputs: [y]
      leaves: [ReLU6]
    maximum_minimum:
      <<: *base
      operations:
        - {type: Maximum, inputs: [x, -1], output: h}
        - {type: Minimum, inputs: [h, 1], output: y}
      leaves: [ReLUN1To1]
    relus: {<<: *base, operations: [{type: ReLU6, inputs: [x], output: h}, {type: ReLU, inputs: [h], output: y}]}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-clamps], leaves: $case.leaves}
