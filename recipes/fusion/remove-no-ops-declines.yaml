# Operators that seem to do nothing.
matrix:
  case:
    input_to_output: &base # the two names need an operator between them
      operands: {x: {shape: [3, 3]}}
      operations: [{type: Mul, inputs: [x, 1], output: y}]
      outputs: [y]
    zeros_broadcast:
      <<: *base
      operations:
        - {type: Add, inputs: [x, {shape: [2, 1, 1], constant: 0}], output: h}
        - &after {type: Neg, inputs: [h], output: y}
    zeros_broadcast_in_some_runs:
      <<: *base
      operands: {x: {shape: [3, 3], shape_signature: [-1, 3]}}
      operations: [{type: Add, inputs: [x, {shape: [3, 3], constant: 0}], output: h}, *after]
    from_zero: {<<: *base, operations: [{type: Sub, inputs: [0, x], output: h}, *after]}
    square_transpose: {<<: *base, operations: [{type: Transpose, inputs: [x, [1, 0]], output: h}, *after]}
    reversed:
      <<: *base
      operations:
        - {type: StridedSlice, inputs: [x, [0, 0], [0, 3], [-1, 1]], output: h, options: {begin_mask: 1, end_mask: 1}}
        - *after
    shape_varies:
      <<: *base
      operands: {x: {shape: [-1, 3]}}
      operations: [{type: Reshape, inputs: [x, [1, -1]], output: h}, *after]
    through_integers:
      <<: *base
      operations:
        - {type: Cast, inputs: [x], output: whole, options: {out_data_type: INT32}}
        - {type: Cast, inputs: [whole], output: h, options: {out_data_type: FLOAT32}}
        - *after
    requantizes:
      <<: *base
      operands:
        x: {shape: [3, 3], type: int8, quant: {scale: 0.5, zero_point: 0}}
        h: {type: int8, quant: {scale: 0.5, zero_point: 10}}
      operations: [{type: Quantize, inputs: [x], output: h}, {type: Dequantize, inputs: [h], output: y}]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [remove-no-ops], leaves: unchanged}
