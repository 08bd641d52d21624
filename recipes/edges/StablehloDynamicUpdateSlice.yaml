# Starts that fit, and ones that are clamped: none counts from the end, or loses its sign or its high bits.
matrix:
  form:
    inside: {block: [2, 9], type: int32, row: 1, column: 3}
    negative: {block: [3, 4], type: int8, row: -1, column: -128}
    past-the-end: {block: [3, 4], type: int32, row: 3, column: 2147483647}
    wide: {block: [2, 5], type: int64, row: 0x100000001, column: -0xffffffff}
    unsigned: {block: [1, 17], type: uint32, row: 0xffffffff, column: 2}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [5, 17], quant: {min: -1, max: 5}}
  update: {shape: $form.block, quant: {min: -1, max: 5}}
  row: {type: $form.type}
  column: {type: $form.type, values: $form.column}
operations:
  - {type: StablehloDynamicUpdateSlice, inputs: [x, update, row, column], output: y}
test:
  inputs: {row: {values: $form.row}}
