# What no input can change is computed ahead of time.
matrix:
  case:
    chain: &base
      operands: {x: {shape: [2, 3]}}
      operations:
        - {type: Exp, inputs: [{values: [[1, 2], [0, -1], [0.5, 3]]}], output: grown}
        - {type: Transpose, inputs: [grown, [1, 0]], output: c}
        - &add {type: Add, inputs: [x, c], output: y}
      outputs: [y]
      leaves: [Add]
    two_results:
      <<: *base
      operations:
        - {type: Split, inputs: [0, {shape: [4, 3], gaussian: [0, 1]}], outputs: [a, b]}
        - {type: Sub, inputs: [a, b], output: c}
        - *add
    computed_shape:
      <<: *base
      operations:
        - {type: Mul, inputs: [{type: int32, values: [1, 2]}, {type: int32, values: [3, 1]}], output: shape}
        - {type: Reshape, inputs: [x, shape], output: y}
      leaves: [Reshape]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fold-constants], leaves: $case.leaves}
