# Chains of Mul and Div by constants become one.
matrix:
  case:
    mul_mul: &base
      operands: {x: {shape: [2, 3]}}
      operations:
        - &mul {type: Mul, inputs: [x, [2, -3, 0.5]], output: h}
        - {type: Mul, inputs: [1.5, h], output: y, options: {activation: RELU}}
      outputs: [y]
      leaves: [Mul]
    mul_div: {<<: *base, operations: [*mul, {type: Div, inputs: [h, [3, 7, -9]], output: y}]}
    is_the_divisor: {<<: *base, operations: [*mul, &invert {type: Div, inputs: [4, h], output: y}], leaves: [Div]}
    inverted_twice: {<<: *base, operations: [{type: Div, inputs: [3, x], output: h}, *invert]}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-factors], leaves: $case.leaves}
