# Chains of Mul and Div that one factor does not replace.
matrix:
  case:
    activation_between: &base
      operands: {x: {shape: [2, 3]}}
      operations:
        - {type: Mul, inputs: [x, 2], output: h, options: {activation: RELU6}}
        - &mul {type: Mul, inputs: [h, -3], output: y}
      outputs: [y]
    result_is_output: {<<: *base, operations: [{type: Mul, inputs: [x, 2], output: h}, *mul], outputs: [y, h]}
    integers: # Div cuts the fraction off
      <<: *base
      operands: {x: {shape: [2, 3], type: int32}}
      operations: [{type: Div, inputs: [x, 3], output: h}, *mul]
    underflow:
      <<: *base
      operations:
        - {type: Mul, inputs: [x, 1e-30], output: h}
        - {type: Mul, inputs: [h, 1e-30], output: y}
    larger_constant:
      <<: *base
      operations:
        - {type: Mul, inputs: [x, [[2], [3]]], output: h}
        - {type: Mul, inputs: [h, [4, 5, 6]], output: y}
    before_cast: # 7 / 10 * 10 may be just under 7
      <<: *base
      operations:
        - {type: Div, inputs: [x, 10], output: h}
        - {type: Mul, inputs: [h, 10], output: back}
        - {type: Cast, inputs: [back], output: y, options: {out_data_type: INT32}}
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-factors], leaves: unchanged}
