# Changes of shape that one constant shape does not replace.
matrix:
  case:
    reorders: &base
      operands: {x: {shape: [4, 6]}}
      operations:
        - {type: Transpose, inputs: [x, [1, 0]], output: h}
        - {type: Reshape, inputs: [h, [4, 6]], output: y}
      outputs: [y]
    batch_varies:
      <<: *base
      operands: {x: {shape: [-1, 6]}}
      operations:
        - {type: Reshape, inputs: [x, [-1, 3]], output: h}
        - {type: ExpandDims, inputs: [h, 0], output: y}
    reorders_in_some_runs: {<<: *base, operands: {x: {shape: [1, 24], shape_signature: [-1, -1]}}}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-reshapes], leaves: unchanged}
