# The last of four items, and the three before it.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: TensorListPopBack, inputs: [list, [2, 3]], outputs: [shorter, last]}
  - {type: TensorListStack, inputs: [shorter, [2, 3]], output: y}
