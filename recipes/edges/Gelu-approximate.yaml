# Both formulas. They differ by less than 0.0005, which shows only in the left tail, where results are that small.
matrix:
  formula: {exact: false, tanh: true}
  range: {left_tail: [-4.5, -2.2], middle: [-2, 3], wide: [-15, 25]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {range: [left_tail, wide], precision: float16}
precision: $precision
operands:
  x: {shape: [17, 47]}
operations:
  - {type: Gelu, inputs: [x], output: y, options: {approximate: $formula}}
test:
  inputs: {x: {uniform: $range}}
