# Equal operators become one.
matrix:
  case:
    chains: &base
      operands: {x: {shape: [2, 3]}}
      operations:
        - {type: Mul, inputs: [x, [1, 2, 3]], output: a}
        - {type: Mul, inputs: [x, [1, 2, 3]], output: b}
        - {type: Tanh, inputs: [a], output: c}
        - {type: Tanh, inputs: [b], output: d}
        - {type: Add, inputs: [c, d], output: y}
      outputs: [y]
      leaves: [Mul, Tanh, Add]
    second_is_output:
      <<: *base
      operations:
        - {type: Abs, inputs: [x], output: a}
        - {type: Neg, inputs: [a], output: y}
        - {type: Abs, inputs: [x], output: z}
      outputs: [y, z]
      leaves: [Abs, Neg]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-duplicates], leaves: $case.leaves}
