# TFLM takes the model, and fails when a value changes its shape.
# A value that is longer after each turn.
matrix: {precision: [float32, int8]}
precision: $precision
operands:
  start: {type: int32, values: 0}
  x: {shape: [3], quant: {min: -1, max: 5}}
operations:
  - {type: While, inputs: [start, x], outputs: [turns, y], options: {cond: test, body: step}}
graphs:
  test:
    operands: &state {i: {type: int32}, x: {shape: [-1]}}
    operations: [{type: Less, inputs: [i, 3], output: more}]
  step:
    operands: *state
    operations:
      - {type: Add, inputs: [i, 1], output: next}
      - {type: Concatenation, inputs: [x, x], output: longer}
