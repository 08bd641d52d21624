# Layers on one input whose results are summed become one.
matrix:
  case:
    add: &base
      operands: {x: {shape: [2, 4]}}
      operations:
        - &a {type: FullyConnected, inputs: [x, {shape: [3, 4], gaussian: [0, 0.5]}, null], output: a}
        - &b {type: FullyConnected, inputs: [x, {shape: [3, 4], gaussian: [0, 0.5]}, [1, -2, 3]], output: b}
        - {type: Add, inputs: [a, b], output: y, options: {activation: RELU}}
      outputs: [y]
      leaves: [FullyConnected]
    sub: {<<: *base, operations: [*a, *b, {type: Sub, inputs: [a, b], output: y}]}
    three: {<<: *base, operations: [*a, *b, {<<: *b, output: c}, {type: AddN, inputs: [a, b, c], output: y}]}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-fully-connected], leaves: $case.leaves}
