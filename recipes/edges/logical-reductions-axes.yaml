# Few terms for each result, so that both answers occur.
id: [$op, axes]
matrix:
  op:
    ReduceAll: {type: ReduceAll, code: null}
    ReduceAny: {type: ReduceAny, code: null}
    All: {type: Custom, code: All}
  form:
    last-kept: {shape: [5, 9, 3], axes: [-1], keep: true}
    first: {shape: [2, 33], axes: 0, keep: false}
    image: {shape: [2, 2, 2, 65], axes: [2, 1], keep: false}
    repeated: {shape: [4, 2, 5], axes: [1, -2], keep: false}
    rank5-apart-kept: {shape: [2, 5, 2, 4, 7], axes: [0, 2], keep: true}
    none: {shape: [3, 7], axes: {shape: [0], values: []}, keep: false}
  type: [bool]
operands:
  x: {type: $type, shape: $form.shape}
operations:
  - {type: $op.type, custom_code: $op.code, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
