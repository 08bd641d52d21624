# int16, which only TFLM has, so the build warns. The operands have different scales.
matrix:
  form:
    same: {a: [3, 7, 13], b: [3, 7, 13], y: null}
    scalar_first: {a: [], b: [23], y: null}
    stretched: {a: [2, 1, 4, 9], b: [3, 4, 1], y: null}
    capped: {a: [5, 31], b: [5, 31], y: {min: 0, max: 20}}
  precision: [int16]
precision: $precision
operands:
  a: {shape: $form.a, quant: {min: -3, max: 3}}
  b: {shape: $form.b, quant: {min: -7, max: 7}}
  y: {quant: $form.y}
operations:
  - {type: SquaredDifference, inputs: [a, b], output: y}
