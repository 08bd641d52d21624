# Summed layers that are not one layer.
matrix:
  case:
    activation: &base
      operands: {x: {shape: [2, 4]}}
      operations:
        - &a {type: FullyConnected, inputs: [x, {shape: [3, 4], gaussian: [0, 0.5]}, null], output: a}
        - {<<: *a, output: b, options: {activation: RELU}}
        - &add {type: Add, inputs: [a, b], output: y}
      outputs: [y]
    result_is_output: {<<: *base, operations: [*a, {<<: *a, output: b}, *add], outputs: [y, b]}
    other_inputs:
      <<: *base
      operands: {x: {shape: [2, 4]}, other: {shape: [2, 4]}}
      operations: [*a, {<<: *a, inputs: [other, {shape: [3, 4], gaussian: [0, 0.5]}, null], output: b}, *add]
    broadcast:
      <<: *base
      operations: [*a, {<<: *a, inputs: [x, {shape: [1, 4], gaussian: [0, 0.5]}, null], output: b}, *add]
    other_ranks:
      <<: *base
      operands: {x: {shape: [2, 1, 4]}}
      operations: [*a, {<<: *a, output: b, options: {keep_num_dims: true}}, *add]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-fully-connected], leaves: unchanged}
