# tflchef's custom ops become the builtins that compute the same.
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
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [custom-to-builtin], leaves: $case.leaves}
