# TFLM takes a While whose value is longer after each turn, and fails in the run.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k While-growing-value-fails --backend tflm
operands:
  x: {shape: [2]}
  y: {shape: [-1]}
operations:
  - {type: While, inputs: [{type: int32, values: 0}, x], outputs: [turns, y], options: {cond: test, body: step}}
graphs:
  test:
    operands: &state {i: {type: int32}, x: {shape: [-1]}}
    operations: [{type: Less, inputs: [i, 1], output: more}]
  step:
    operands: *state
    operations: [{type: Add, inputs: [i, 1], output: next}, {type: Concatenation, inputs: [x, x], output: longer}]
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [1, 2, 1, 2]}}}
