# Puts four rows at other places of a list of five.
matrix: {precision: [float32]}
precision: $precision
operands:
  rows: {shape: [4, 2, 3]}
operations:
  - {type: FlexTensorListReserve, inputs: [[2, 3], 5], output: unset}
  - {type: FlexTensorListScatterIntoExistingList, inputs: [unset, rows, [4, 0, 3, 1]], output: list}
  - {type: FlexTensorListStack, inputs: [list, [2, 3]], output: y}
