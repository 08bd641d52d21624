# Transposes around operators that mind the order of the axes, or that do not cancel.
matrix:
  case:
    softmax: &base
      operands: {x: {shape: [3, 3, 3]}}
      operations:
        - &there {type: Transpose, inputs: [x, [1, 2, 0]], output: t}
        - {type: Softmax, inputs: [t], output: h}
        - &back {type: Transpose, inputs: [h, [2, 0, 1]], output: y}
      outputs: [y]
    not_inverse:
      <<: *base
      operations: [*there, &tanh {type: Tanh, inputs: [t], output: h}, {<<: *back, inputs: [h, [1, 2, 0]]}]
    both_are_outputs: {<<: *base, operations: [*there, *tanh, *back], outputs: [y, t, h]}
    lower_rank:
      <<: *base
      operands: {x: {shape: [3, 3, 3]}, row: {shape: [3]}}
      operations: [*there, {type: Add, inputs: [t, row], output: h}, *back]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [cancel-transposes], leaves: unchanged}
