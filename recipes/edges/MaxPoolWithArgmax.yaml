# The flat index of each maximum: with and without the batch, in both types, and never in padding.
matrix:
  form:
    padded: {x: [2, 5, 6, 3], fill: [-5, 2], options: {ksize: [1, 3, 4, 1], strides: [1, 2, 1, 1], padding: SAME}}
    with-batch:
      {x: [3, 4, 7, 9], fill: [-2, 5],
       options: {ksize: [1, 2, 3, 1], strides: [1, 1, 3, 1], padding: VALID, include_batch_in_index: true}}
    negative-int32:
      {x: [2, 5, 5, 17], fill: [-8, -1],
       options: {ksize: [1, 2, 2, 1], strides: [1, 2, 2, 1], padding: SAME, Targmax: 2}}
    oversized: {x: [2, 3, 4, 1], fill: [-8, -1], options: {ksize: [1, 8, 2, 1], strides: [1, 1, 1, 1], padding: SAME}}
  precision: [float32, int8, uint8, int16]
precision: $precision
operands:
  x: {shape: $form.x}
operations:
  - {type: MaxPoolWithArgmax, inputs: [x], outputs: [y, argmax], options: $form.options}
test: {inputs: {x: {uniform: $form.fill}}}
