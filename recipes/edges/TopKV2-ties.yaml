# Equal values keep their order, also at the cut. From 2^24 on, the floats are 2 apart and so repeat.
matrix:
  form:
    7-of-20: {k: 7, index: int32}
    all-int16-indices: {k: {type: int16, values: 20}, index: int16}
  type:
    float32: {name: float32, data: [16777216, 16777228]}
    int8: {name: int8, data: [-128, -123]}
    uint8: {name: uint8, data: [125, 130]}
    int16: {name: int16, data: [-32768, -32763]}
    int32: {name: int32, data: [-2000000005, -2000000000]}
    int64: {name: int64, data: [4294967293, 4294967298]}
operands:
  x: {type: $type.name, shape: [4, 20]}
  indices: {type: $form.index}
operations:
  - {type: TopKV2, inputs: [x, $form.k], outputs: [values, indices]}
test:
  inputs: {x: {uniform: $type.data}}
