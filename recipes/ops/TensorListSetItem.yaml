# Replaces the third of four items.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
  x: {shape: [2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: TensorListSetItem, inputs: [list, 2, x], output: changed}
  - {type: TensorListStack, inputs: [changed, [2, 3]], output: y}
