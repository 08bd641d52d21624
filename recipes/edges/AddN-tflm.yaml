# int8, which only TFLM has, so the build warns. Sums saturate at the end, and not on the way.
matrix:
  form:
    two: {inputs: [a, b], shape: [7], y: {min: -9, max: 14}}
    ties: {inputs: [b, a, b], shape: [2, 2, 16], y: {scale: 0.125, zero_point: 9}}
    nine_saturating: {inputs: [a, b, b, a, a, b, a, b, a], shape: [3, 7, 13], y: {min: -25, max: 35}}
  precision: [int8]
precision: $precision
operands:
  a: {shape: $form.shape, quant: &steps {scale: 0.0625, min: -7, max: 7}}
  b: {shape: $form.shape, quant: *steps}
  y: {quant: $form.y}
operations:
  - {type: AddN, inputs: $form.inputs, output: y}
