# The first of equal extremes wins, also across vector lanes. Each type holds only a few different values here:
# from 2^24 on, the floats are 2 apart.
id: [$op, ties]
matrix:
  op: [ArgMax, ArgMin]
  form:
    last: {shape: [24, 37], axis: -1}
    middle: {shape: [3, 5, 9], axis: 1}
  type:
    float32: {name: float32, quant: null, data: [16777216, 16777228]}
    int8: {name: int8, quant: {scale: 0.1, zero_point: 20}, data: [-128, -123]}
    uint8: {name: uint8, quant: {scale: 0.1, zero_point: 20}, data: [125, 130]}
    int32: {name: int32, quant: null, data: [-2000000005, -2000000000]}
    bool: {name: bool, quant: null, data: [0, 1]}
operands:
  x: {type: $type.name, shape: $form.shape, quant: $type.quant}
operations:
  - {type: $op, inputs: [x, $form.axis], output: y, options: {output_type: int32}}
test:
  inputs: {x: {uniform: $type.data}}
