# Adds two lists of four items.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
  others: {shape: [4, 2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: TensorListFromTensor, inputs: [others, [2, 3]], output: second}
  - {type: VariantAddN, inputs: [list, second], output: sums}
  - {type: TensorListStack, inputs: [sums, [2, 3]], output: y}
