# Along the first, a middle and the last dimension; one part, the same part twice, and an empty one.
matrix:
  form:
    first: {shape: [2, 9], dimension: 0, inputs: [x, {shape: [3, 9], uniform: [-1, 5]}]}
    middle: {shape: [2, 3, 5], dimension: 1, inputs: [x, {shape: [2, 1, 5], uniform: [-1, 5]}, x]}
    last: {shape: [3, 17], dimension: 1, inputs: [{shape: [3, 2], uniform: [-1, 5]}, x]}
    alone: {shape: [9], dimension: 0, inputs: [x]}
    empty-part: {shape: [3, 4], dimension: 1, inputs: [{shape: [3, 0], constant: 0}, x, x]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: StablehloConcatenate, inputs: $form.inputs, output: y, options: {dimension: $form.dimension}}
