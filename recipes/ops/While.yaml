# Doubles x five times.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  start: {type: int32, values: 0}
operations:
  - {type: While, inputs: [start, x], outputs: [turns, y], options: {cond: test, body: step}}
graphs:
  test:
    inputs: [i, x]
    operands:
      i: {type: int32, shape: []}
      x: {shape: [2, 3]}
    operations:
      - {type: Less, inputs: [i, 5], output: more}
  step:
    operands:
      i: {type: int32, shape: []}
      x: {shape: [2, 3]}
    operations:
      - {type: Add, inputs: [i, 1], output: next}
      - {type: Add, inputs: [x, x], output: doubled}
