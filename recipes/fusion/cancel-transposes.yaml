# Transposes cancel across elementwise operators, whose constants are transposed instead.
matrix:
  case:
    by_channel: &base
      operands: {x: {shape: [3, 3, 3]}} # equal sizes, so that only the values show a wrong order
      operations:
        - &there {type: Transpose, inputs: [x, [1, 2, 0]], output: t}
        - {type: Mul, inputs: [t, [1, -2, 3]], output: scaled}
        - {type: Tanh, inputs: [scaled], output: h}
        - &back {type: Transpose, inputs: [h, [2, 0, 1]], output: y}
      outputs: [y]
      leaves: [Mul, Tanh]
    diamond:
      <<: *base
      operations:
        - *there
        - {type: Logistic, inputs: [t], output: gate}
        - {type: Mul, inputs: [t, gate], output: h}
        - *back
      leaves: [Logistic, Mul]
    one_is_left: &two
      <<: *base
      operands: {x: {shape: [3, 3, 3]}, other: {shape: [3, 1, 3]}}
      operations: [*there, {type: Sub, inputs: [t, other], output: h}, *back]
      leaves: [Transpose, Sub]
    two_inputs:
      <<: *two
      operations:
        - *there
        - {type: Transpose, inputs: [other, [1, 2, 0]], output: u}
        - {type: Sub, inputs: [t, u], output: h}
        - *back
      leaves: [Sub]
    two_become_one:
      <<: *two
      operations:
        - *there
        - {type: Transpose, inputs: [other, [1, 2, 0]], output: u}
        - {type: Sub, inputs: [t, u], output: y}
    back_into_the_region: # the second Transpose both ends and feeds the elementwise operators
      <<: *base
      operations:
        - {type: Transpose, inputs: [x, &swap [0, 2, 1]], output: t}
        - {type: Tanh, inputs: [t], output: a}
        - {type: Transpose, inputs: [a, *swap], output: b}
        - {type: Sub, inputs: [a, b], output: h}
        - {type: Transpose, inputs: [h, *swap], output: y}
      leaves: [Tanh, Transpose, Sub]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [cancel-transposes], leaves: $case.leaves}
