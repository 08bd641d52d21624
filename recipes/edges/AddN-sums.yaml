# Six different operands, and integers with more digits than a float holds.
matrix:
  type:
    float32: {x: {type: float32, shape: [5, 31]}, data: [-9, 9]}
    int32: {x: {type: int32, shape: [5, 31]}, data: [-300000000, 300000000]}
operands: {a: $type.x, b: $type.x, c: $type.x, d: $type.x, e: $type.x, f: $type.x}
operations:
  - {type: AddN, inputs: [a, b, c, d, e, f], output: y}
test:
  inputs: {a: &data {uniform: $type.data}, b: *data, c: *data, d: *data, e: *data, f: *data}
