# Values come in the order of their first appearance, and close ones stay apart. From 2^24 on, floats are 2 apart.
matrix:
  form:
    short: {size: 17, index: int32}
    long-int64: {size: 500, index: int64}
  type:
    float32: {name: float32, data: [16777216, 16777250]}
    int8: {name: int8, data: [-8, 8]}
    uint8: {name: uint8, data: [120, 135]}
    int16: {name: int16, data: [-300, 300]}
    int32: {name: int32, data: [-2000000010, -2000000000]}
    int64: {name: int64, data: [4294967290, 4294967300]}
exclude:
  - {form: short, type: [int16, uint8, int64]}
operands:
  x: {type: $type.name, shape: [$form.size]}
operations:
  - {type: Unique, inputs: [x], outputs: [values, indices], options: {idx_out_type: $form.index}}
test:
  inputs: {x: {uniform: $type.data}}
