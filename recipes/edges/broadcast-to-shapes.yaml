# The builtin and the custom BroadcastTo: new axes, and axes of size 1 that are first, last, between and alternating.
id: [$op, shapes]
matrix:
  op:
    BroadcastTo: {type: BroadcastTo, code: null}
    CustomBroadcastTo: {type: Custom, code: BroadcastTo}
  form:
    new-axes: {from: [17], to: [2, 3, 17]}
    last: {from: [2, 3, 1], to: [2, 3, 33]}
    image: {from: [2, 1, 1, 5], to: [2, 3, 7, 5]}
    square-column: {from: [4, 1], to: [4, 4, 4]}
    first-int64: {from: [1, 3], to: {type: int64, values: [257, 3]}}
    same-shape: {from: [3, 5], to: [3, 5]}
    only-a-rank: {from: [3, 5], to: [1, 1, 3, 5]}
    rank6-alternating: {from: [2, 1, 3, 1, 2], to: [2, 2, 3, 3, 2, 2]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [new-axes, square-column, first-int64, same-shape, only-a-rank], precision: [uint8, int16, float16]}
  - {form: [last, rank6-alternating], precision: float16}
  - {op: CustomBroadcastTo, form: [square-column, same-shape, only-a-rank]}
  - {op: CustomBroadcastTo, precision: [uint8, int16, float16]}
precision: $precision
operands:
  x: {shape: $form.from, quant: {min: -1, max: 5}}
operations:
  - {type: $op.type, custom_code: $op.code, inputs: [x, $form.to], output: y}
