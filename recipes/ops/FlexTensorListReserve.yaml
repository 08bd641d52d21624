# Three unset items, of which one is then set. The others read as zeros.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 3]}
operations:
  - {type: FlexTensorListReserve, inputs: [[2, 3], 3], output: unset, options: {element_dtype: float32}}
  - {type: FlexTensorListSetItem, inputs: [unset, 1, x], output: list}
  - {type: FlexTensorListStack, inputs: [list, [2, 3]], output: y}
