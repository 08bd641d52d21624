# The last, the first and again the last of four items.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: FlexTensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: FlexTensorListGather, inputs: [list, [3, 0, 3], [2, 3]], output: y}
