# Negates x three times.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  start: {type: int32, values: 0}
operations:
  - {type: StablehloWhile, inputs: [start, x], outputs: [turns, y], options: {cond: test, body: step}}
graphs:
  test:
    inputs: [i, x]
    operands: &state
      i: {type: int32, shape: []}
      x: {shape: [2, 3]}
    operations:
      - type: StablehloCompare
        inputs: [i, 3]
        output: more
        options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_LT}
  step:
    operands: *state
    operations:
      - {type: StablehloAdd, inputs: [i, 1], output: next}
      - {type: StablehloNegate, inputs: [x], output: negated}
