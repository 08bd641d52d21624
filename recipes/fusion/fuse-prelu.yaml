# The ways in which frameworks spell PRelu.
matrix:
  case:
    by_abs: &base
      operands: {x: {shape: [2, 4, 3]}, alpha: {values: [0.25, -0.5, 2]}}
      operations:
        - &relu {type: ReLU, inputs: [x], output: positive}
        - {type: Abs, inputs: [x], output: size}
        - {type: Sub, inputs: [x, size], output: twice}
        - {type: Mul, inputs: [twice, alpha], output: scaled}
        - {type: Mul, inputs: [scaled, 0.5], output: negative}
        - &add {type: Add, inputs: [positive, negative], output: y}
      outputs: [y]
      leaves: [PRelu]
    by_neg:
      <<: *base
      operations:
        - *relu
        - {type: Neg, inputs: [x], output: negated}
        - {type: ReLU, inputs: [negated], output: size}
        - {type: Mul, inputs: [alpha, size], output: scaled}
        - {type: Sub, inputs: [positive, scaled], output: y}
    by_minimum:
      <<: *base
      operations:
        - {type: Maximum, inputs: [x, 0], output: positive}
        - {type: Minimum, inputs: [0, x], output: low}
        - {type: Mul, inputs: [low, alpha], output: negative}
        - *add
    by_maximum:
      <<: *base
      operands: {x: {shape: [2, 4, 3]}, alpha: {values: [0.25, -0.5, 0.75]}}
      operations:
        - {type: Mul, inputs: [x, alpha], output: scaled}
        - {type: Maximum, inputs: [x, scaled], output: y}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fuse-prelu], leaves: $case.leaves}
