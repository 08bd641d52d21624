# A list of four items, whose first size is left open.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [-1, 3]], output: list}
  - {type: TensorListGetItem, inputs: [list, 3, [2, 3]], output: y}
