# No turn, one, and odd and even numbers of them. The body swaps two values, so it must not overwrite its operands.
matrix:
  turns: {never: 0, once: 1, twice: 2, five: 5, 300-times: 300}
operands:
  start: {type: int32, values: 0}
  limit: {type: int32, shape: []}
  a: {shape: [2, 9]}
  b: {shape: [2, 9]}
operations:
  - {type: StablehloWhile, inputs: [start, limit, a, b], outputs: [turns, same, y, z], options: {cond: test, body: step}}
graphs:
  test:
    operands: &state
      {i: {type: int32}, limit: {type: int32}, a: {shape: [2, 9]}, b: {shape: [2, 9]}}
    operations:
      - {type: StablehloCompare, inputs: [i, limit], output: more, options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_LT}}
  step:
    operands: *state
    operations:
      - {type: StablehloAdd, inputs: [i, 1], output: next}
      - {type: StablehloNegate, inputs: [a], output: mirrored}
    outputs: [next, limit, b, mirrored]
test:
  inputs: {limit: {values: $turns}}
