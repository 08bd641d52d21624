# Clamps in a row that no one activation spells.
matrix:
  case:
    negative_upper_bound: &base # every result is -1
      operands: {x: {shape: [4, 8]}}
      operations:
        - &relu {type: ReLU, inputs: [x], output: h}
        - {type: Minimum, inputs: [h, -1], output: y}
      outputs: [y]
    swapped_bounds:
      <<: *base
      operations:
        - {type: Maximum, inputs: [x, 6], output: h}
        - {type: Minimum, inputs: [h, 0], output: y}
    bound_by_channel: {<<: *base, operations: [*relu, {type: Minimum, inputs: [h, [[6], [6], [6], [5]]], output: y}]}
    adds_an_axis: {<<: *base, operations: [*relu, {type: Minimum, inputs: [h, [[[6]]]], output: y}]}
    result_is_output: {<<: *base, operations: [*relu, {type: ReLU6, inputs: [h], output: y}], outputs: [y, h]}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-clamps], leaves: unchanged}
