# Four items of zeros, of which one is then replaced.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
  x: {shape: [2, 3]}
operations:
  - {type: TensorListFromTensor, inputs: [rows, [2, 3]], output: list}
  - {type: VariantZerosLike, inputs: [list], output: zeros}
  - {type: TensorListSetItem, inputs: [zeros, 2, x], output: changed}
  - {type: TensorListStack, inputs: [changed, [2, 3]], output: y}
