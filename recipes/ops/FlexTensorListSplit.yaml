# Five rows in parts of two and three.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [5, 3]}
operations:
  - {type: FlexTensorListSplit, inputs: [rows, [-1, 3], [2, 3]], output: list}
  - {type: FlexTensorListGetItem, inputs: [list, 1, [3, 3]], output: y}
