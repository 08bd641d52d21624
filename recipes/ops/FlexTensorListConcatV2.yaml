# Items of two rows and of one row, joined.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  row: {shape: [1, 3]}
operations:
  - {type: FlexEmptyTensorList, inputs: [[-1, 3], -1], output: empty}
  - {type: FlexTensorListPushBack, inputs: [empty, x], output: one}
  - {type: FlexTensorListPushBack, inputs: [one, row], output: two}
  - {type: FlexTensorListConcatV2, inputs: [two, [-1, 3], []], outputs: [y, lengths]}
