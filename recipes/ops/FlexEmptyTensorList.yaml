# A list that may grow to eight items, and gets one.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 3]}
operations:
  - {type: FlexEmptyTensorList, inputs: [[2, 3], 8], output: empty, options: {element_dtype: float32}}
  - {type: FlexTensorListPushBack, inputs: [empty, x], output: list}
  - {type: FlexTensorListStack, inputs: [list, [2, 3]], output: y}
