# Custom ops that no builtin replaces.
matrix:
  case:
    integer_matmul: &base
      operands: {a: {shape: [3, 3], type: int32}}
      operations: [{type: Custom, custom_code: MatMul, inputs: [a, a], output: y}]
      outputs: [y]
    erf: {<<: *base, operands: {a: {shape: [3]}}, operations: [{type: Custom, custom_code: Erf, inputs: [a], output: y}]}
    flex_float64:
      <<: *base
      operands: {a: {shape: [3], type: float64}}
      operations: [{type: FlexMul, inputs: [a, a], output: y}]
    flex_fed_filter:
      <<: *base
      operands: {a: {shape: [1, 4, 4, 2]}, hwio: {shape: [2, 2, 2, 3]}}
      operations: [{type: FlexConv2D, inputs: [a, hwio], output: y}]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [custom-to-builtin], leaves: unchanged}
