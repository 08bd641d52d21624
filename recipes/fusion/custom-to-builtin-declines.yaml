# Custom ops that no builtin replaces.
matrix:
  case:
    integer_matmul: &base
      operands: {a: {shape: [3, 3], type: int32}}
      operations: [{type: Custom, custom_code: MatMul, inputs: [a, a], output: y}]
      outputs: [y]
    erf: {<<: *base, operands: {a: {shape: [3]}}, operations: [{type: Custom, custom_code: Erf, inputs: [a], output: y}]}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [custom-to-builtin], leaves: unchanged}
