# The second of four items.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: FlexTensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: FlexTensorListGetItem, inputs: [list, 1, [2, 3]], output: y}
