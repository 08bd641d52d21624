# The ways in which frameworks spell Gelu.
matrix:
  case:
    erf: &base
      operands: {x: {shape: [4, 8]}}
      operations:
        - &inner {type: Mul, inputs: [x, 0.70710678], output: inner}
        - &erf {type: Custom, custom_code: Erf, inputs: [inner], output: gate}
        - &raise {type: Add, inputs: [gate, 1], output: raised}
        - &product {type: Mul, inputs: [x, raised], output: product}
        - &halve {type: Mul, inputs: [product, 0.5], output: y}
      outputs: [y]
      leaves: [Gelu]
    halved_first:
      <<: *base
      operations:
        - {type: Div, inputs: [x, 1.41421356], output: inner}
        - *erf
        - *raise
        - {type: Mul, inputs: [0.5, x], output: half}
        - {type: Mul, inputs: [raised, half], output: y}
    tanh:
      <<: *base
      operations:
        - {type: Pow, inputs: [x, 3], output: cube}
        - {type: Mul, inputs: [cube, 0.044715], output: term}
        - {type: Add, inputs: [x, term], output: sum}
        - {type: Mul, inputs: [sum, 0.79788456], output: inner}
        - {type: Tanh, inputs: [inner], output: gate}
        - *raise
        - *product
        - *halve
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fuse-gelu], leaves: $case.leaves}
