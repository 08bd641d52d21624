# Reductions of plain integers: a mean rounds toward zero, and values beyond 24 or 32 bits must stay exact.
id: [$op, integers]
matrix:
  op: [Mean, Sum, ReduceMax, ReduceMin]
  form:
    middle-kept: {shape: [3, 4, 9], axes: [1], keep: true}
    apart: {shape: [2, 17, 3], axes: [0, -1], keep: false}
  type:
    int32: {name: int32, data: [-300000000, 300000000]}
    int64: {name: int64, data: [-900000000000000, 900000000000000]}
operands:
  x: {type: $type.name, shape: $form.shape}
operations:
  - {type: $op, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: $type.data}}
