# Adds a fifth item.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
  x: {shape: [2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: TensorListPushBack, inputs: [list, x], output: longer}
  - {type: TensorListStack, inputs: [longer, [2, 3]], output: y}
