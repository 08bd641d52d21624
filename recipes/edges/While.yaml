# No turn, one, and odd and even numbers of them. The body swaps two values, so it must not overwrite its operands.
matrix:
  turns: {never: 0, once: 1, twice: 2, five: 5, 300-times: 300}
  precision: [float32, int8, int16]
exclude:
  - {turns: [never, once, twice, 300-times], precision: int16}
precision: $precision
operands:
  start: {type: int32, values: 0}
  limit: {type: int32, shape: []}
  a: {shape: [2, 9], quant: {min: -1, max: 5}}
  b: {shape: [2, 9], quant: {min: -1, max: 5}}
operations:
  - {type: While, inputs: [start, limit, a, b], outputs: [turns, same, y, z], options: {cond: test, body: step}}
graphs:
  test:
    operands: &state
      {i: {type: int32}, limit: {type: int32}, a: {shape: [2, 9]}, b: {shape: [2, 9]}}
    operations: [{type: Less, inputs: [i, limit], output: more}]
  step:
    operands: *state
    operations:
      - {type: Add, inputs: [i, 1], output: next}
      - {type: Sub, inputs: [4, a], output: mirrored}
    outputs: [next, limit, b, mirrored]
test:
  inputs: {limit: {values: $turns}}
