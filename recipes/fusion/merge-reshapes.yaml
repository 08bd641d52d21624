# Changes of shape in a row become one.
matrix:
  case:
    reshapes: &base
      operands: {x: {shape: [1, 4, 1, 6]}}
      operations:
        - &first {type: Reshape, inputs: [x, [-1, 3]], output: h}
        - &second {type: Reshape, inputs: [h, [2, -1]], output: y}
      outputs: [y]
      leaves: [Reshape]
    batch_varies: {<<: *base, operands: {x: {shape: [-1, 4, 1, 6]}}}
    squeeze_expand:
      <<: *base
      operations: [{type: Squeeze, inputs: [x], output: h}, {type: ExpandDims, inputs: [h, 2], output: y}]
    moved_ones: {<<: *base, operations: [{type: Transpose, inputs: [x, [2, 1, 3, 0]], output: h}, *second]}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-reshapes], leaves: $case.leaves}
