# Operators that only look equal.
matrix:
  case:
    other_options: &base
      operands: &operands {x: {shape: [2, 3]}}
      operations:
        - &a {type: Add, inputs: [x, 1], output: a}
        - {<<: *a, output: b, options: {activation: RELU}}
        - &join {type: Sub, inputs: [a, b], output: y}
      outputs: [y]
    other_constants: {<<: *base, operations: [*a, {type: Add, inputs: [x, 2], output: b}, *join]}
    other_order:
      <<: *base
      operations: [{type: Sub, inputs: [x, 1], output: a}, {type: Sub, inputs: [1, x], output: b}, *join]
    both_are_outputs: {<<: *base, operations: [*a, {<<: *a, output: b}], outputs: [a, b]}
    other_scales:
      <<: *base
      operands:
        <<: *operands
        fine: {type: int8, quant: {scale: 0.01, zero_point: 0}}
        coarse: {type: int8, quant: {scale: 0.5, zero_point: 0}}
      operations:
        - {type: Quantize, inputs: [x], output: fine}
        - {type: Quantize, inputs: [x], output: coarse}
        - {type: Dequantize, inputs: [fine], output: a}
        - {type: Dequantize, inputs: [coarse], output: b}
        - *join
    state_changes:
      <<: *base
      operands: {<<: *operands, a: {shape: [2, 3], type: float32}, b: {shape: [2, 3], type: float32}}
      operations:
        - {type: VarHandle, inputs: [], output: handle, options: {shared_name: total}}
        - {type: AssignVariable, inputs: [handle, x], outputs: []}
        - {type: ReadVariable, inputs: [handle], output: a}
        - {type: Neg, inputs: [a], output: negated}
        - {type: AssignVariable, inputs: [handle, negated], outputs: []}
        - {type: ReadVariable, inputs: [handle], output: b}
        - *join
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [merge-duplicates], leaves: unchanged}
