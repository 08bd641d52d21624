# k from 1 to the whole row, in rows around the lengths at which kernels change their method.
matrix:
  form:
    best-of-9: {shape: [40, 9], k: 1, data: [-2, 6]}
    3-of-7: {shape: [2, 7], k: 3, data: [-2, 6]}
    all-of-17: {shape: [3, 17], k: 17, data: [-2, 6]}
    33-of-300: {shape: [4, 300], k: 33, data: [-6, 2]}
    all-negative: {shape: [2, 2, 3, 16], k: 5, data: [-7, -1]}
    vector: {shape: [33], k: 32, data: [-6, 2]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [best-of-9, 3-of-7, vector], precision: [uint8, int16, float16]}
  - {form: [all-of-17, 33-of-300], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape}
operations:
  - {type: TopKV2, inputs: [x, $form.k], outputs: [values, indices]}
test:
  inputs: {x: {uniform: $form.data}}
