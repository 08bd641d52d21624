# Graphs that look like HardSwish.
matrix:
  case:
    other_offset: &base
      operands: {x: {shape: [4, 8]}}
      operations:
        - {type: Add, inputs: [x, 2], output: gate, options: {activation: RELU6}}
        - &share {type: Div, inputs: [gate, 6], output: share}
        - &product {type: Mul, inputs: [x, share], output: y}
      outputs: [y]
    other_divisor:
      <<: *base
      operations:
        - &gate {type: Add, inputs: [x, 3], output: gate, options: {activation: RELU6}}
        - {<<: *share, inputs: [gate, 5]}
        - *product
    no_upper_bound: {<<: *base, operations: [{<<: *gate, options: {activation: RELU}}, *share, *product]}
    clamped_result: {<<: *base, operations: [*gate, *share, {<<: *product, options: {activation: RELU}}]}
    share_is_output: {<<: *base, operations: [*gate, *share, *product], outputs: [y, share]}
    gates_another:
      <<: *base
      operands: {x: {shape: [4, 8]}, other: {shape: [4, 8]}}
      operations: [*gate, *share, {<<: *product, inputs: [other, share]}]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fuse-hard-swish], leaves: unchanged}
