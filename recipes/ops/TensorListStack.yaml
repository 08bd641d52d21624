# Collects x, 2x, 4x and 8x in a loop, as a recurrent layer collects its outputs.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  y: {shape: [4, 2, 3]}
operations:
  - {type: TensorListReserve, inputs: [[2, 3], 4], output: unset}
  - {type: While, inputs: [0, unset, x], outputs: [turns, list, last], options: {cond: test, body: step}}
  - {type: TensorListStack, inputs: [list, [2, 3]], output: y}
outputs: [y]
graphs:
  test:
    operands: &state {i: {type: int32}, list: {type: variant}, x: {shape: [2, 3]}}
    inputs: [i, list, x]
    operations:
      - {type: Less, inputs: [i, 4], output: more}
  step:
    operands: *state
    operations:
      - {type: Add, inputs: [i, 1], output: next}
      - {type: TensorListSetItem, inputs: [list, i, x], output: changed}
      - {type: Add, inputs: [x, x], output: doubled}
