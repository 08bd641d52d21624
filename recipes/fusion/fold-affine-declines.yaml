# Arithmetic beside a layer that is not a change of its weights and bias.
matrix:
  case:
    varies_by_row: &base
      operands: &operands
        x: {shape: [1, 3, 3, 2]}
        w: {shape: [2, 2, 2, 2], gaussian: [0, 0.5]}
      operations:
        - &conv {type: Conv2D, inputs: [x, w], output: h}
        - {type: Add, inputs: [h, [[[1]], [[2]]]], output: y}
      outputs: [y]
    adds_an_axis:
      <<: *base
      operations: [*conv, {type: Mul, inputs: [h, {shape: [1, 1, 1, 1, 2], values: [2, 3]}], output: y}]
    adds_a_batch:
      <<: *base
      operations: [*conv, {type: Mul, inputs: [h, {shape: [2, 1, 1, 1], constant: 2}], output: y}]
    is_the_divisor:
      <<: *base
      operations:
        - {type: Conv2D, inputs: [x, w, [50, -50]], output: h}
        - {type: Div, inputs: [[2, 3], h], output: y}
    after_activation:
      <<: *base
      operations:
        - {<<: *conv, options: {activation: RELU6}}
        - &mul {type: Mul, inputs: [h, [2, -3]], output: y}
    result_is_output: {<<: *base, operations: [*conv, *mul], outputs: [y, h]}
    second_consumer: {<<: *base, operations: [*conv, *mul, {type: Abs, inputs: [h], output: z}], outputs: [y, z]}
    weights_are_inputs:
      <<: *base
      operands: {<<: *operands, w: {shape: [2, 2, 2, 2]}}
      operations: [*conv, *mul]
    addend_before_padding: # the zeros around the image do not get it
      <<: *base
      operations:
        - &add {type: Add, inputs: [x, [1, -2]], output: h}
        - {type: Conv2D, inputs: [h, w], output: y, options: {padding: SAME}}
    addend_before_transposed:
      <<: *base
      operations: [*add, {type: TransposeConv, inputs: [[1, 4, 4, 2], w, h], output: y}]
    addend_rounds: # adding and subtracting 1.5 * 2**23 rounds to whole numbers
      <<: *base
      operations:
        - *conv
        - {type: Add, inputs: [h, 12582912], output: large}
        - {type: Sub, inputs: [large, 12582912], output: y}
    before_floor: # the last bit decides a whole step
      <<: *base
      operations: [*conv, {<<: *mul, output: scaled}, {type: Floor, inputs: [scaled], output: y}]
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fold-affine], leaves: unchanged}
