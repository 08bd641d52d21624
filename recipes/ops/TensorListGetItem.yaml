# The second of four items.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: TensorListGetItem, inputs: [list, 1, [2, 3]], output: y}
