# The ways in which frameworks spell HardSwish.
matrix:
  case:
    divided: &base
      operands: {x: {shape: [4, 8]}}
      operations:
        - {type: Add, inputs: [x, 3], output: raised}
        - {type: ReLU6, inputs: [raised], output: gate}
        - {type: Mul, inputs: [x, gate], output: product}
        - {type: Div, inputs: [product, 6], output: y}
      outputs: [y]
      leaves: [HardSwish]
    mobilenet:
      <<: *base
      operations:
        - {type: Add, inputs: [3, x], output: gate, options: {activation: RELU6}}
        - {type: Mul, inputs: [gate, 0.16667], output: share}
        - {type: Mul, inputs: [share, x], output: y}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fuse-hard-swish], leaves: $case.leaves}
