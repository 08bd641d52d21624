# Custom and Flex ops become the builtins that compute the same.
matrix:
  case:
    add: &base
      operands: {a: {shape: [3, 3]}, b: {shape: [3, 3]}}
      operations: [{type: Custom, custom_code: AddV2, inputs: [a, b], output: y}]
      outputs: [y]
      leaves: [Add]
    matmul:
      <<: *base
      operations: [{type: Custom, custom_code: MatMul, inputs: [a, b], output: y, options: {transpose_a: true}}]
      leaves: [BatchMatMul]
    batch_matmul:
      <<: *base
      operands: {a: {shape: [2, 3, 3]}, b: {shape: [1, 3, 3]}}
      operations: [{type: Custom, custom_code: BatchMatMulV2, inputs: [a, b], output: y, options: {adj_y: true}}]
      leaves: [BatchMatMul]
    broadcast:
      <<: *base
      operands: {a: {shape: [3]}}
      operations: [{type: Custom, custom_code: BroadcastTo, inputs: [a, [2, 3]], output: y}]
      leaves: [BroadcastTo]
    all:
      <<: *base
      operands: {a: {shape: [8, 2], type: bool}}
      operations: [{type: Custom, custom_code: All, inputs: [a, [1]], output: y, options: {keep_dims: true}}]
      leaves: [ReduceAll]
    flex_mul: {<<: *base, operations: [{type: FlexMul, inputs: [a, b], output: y}], leaves: [Mul]}
    flex_conv:
      <<: *base
      operands: {a: {shape: [1, 5, 6, 2]}, hwio: {shape: [2, 3, 2, 4], gaussian: [0, 1]}}
      operations: [{type: FlexConv2D, inputs: [a, hwio], output: y, options: {strides: [1, 2, 1, 1], padding: SAME}}]
      leaves: [Conv2D]
    flex_concat: {<<: *base, operations: [{type: FlexConcatV2, inputs: [a, b, 1], output: y}], leaves: [Concatenation]}
    flex_int64_axes:
      <<: *base
      operands: {a: {shape: [2, 3, 4]}, perm: {type: int64, values: [2, 0, 1]}}
      operations: [{type: FlexTranspose, inputs: [a, perm], output: y}]
      leaves: [Transpose]
    flex_two_results:
      operands: {a: {shape: [3, 4]}}
      operations: [{type: FlexSplit, inputs: [1, a], outputs: [y, z]}]
      outputs: [y, z]
      leaves: [Split]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [custom-to-builtin], leaves: $case.leaves}
