# Transposes in a row become one, or none.
matrix:
  case:
    composed: &base
      operands: {x: {shape: [3, 3, 3]}} # equal sizes, so that only the values show a wrong order
      operations:
        - &first {type: Transpose, inputs: [x, [1, 2, 0]], output: h}
        - {type: Transpose, inputs: [h, [0, -1, 1]], output: back}
        - &after {type: Neg, inputs: [back], output: y}
      outputs: [y]
      leaves: [Transpose, Neg]
    cancelled:
      <<: *base
      operations: [*first, {type: Transpose, inputs: [h, [2, 0, 1]], output: back}, *after]
      leaves: [Neg]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-transposes], leaves: $case.leaves}
