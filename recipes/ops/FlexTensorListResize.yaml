# Keeps three of four items.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: FlexTensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: FlexTensorListResize, inputs: [list, 3], output: shorter}
  - {type: FlexTensorListStack, inputs: [shorter, [2, 3]], output: y}
