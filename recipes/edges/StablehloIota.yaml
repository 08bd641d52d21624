# Along the first, a middle and the last dimension, and past the sign bit of a byte.
matrix:
  form:
    first: {type: int32, shape: [5, 5], dimension: 0}
    middle: {type: float32, shape: [2, 9, 3], dimension: 1}
    last: {type: int64, shape: [2, 1, 2, 17], dimension: 3}
    bytes: {type: uint8, shape: [256], dimension: 0}
    complex: {type: complex64, shape: [3, 4], dimension: 1}
operands:
  y: {type: $form.type, shape: $form.shape}
operations:
  - {type: StablehloIota, output: y, options: {iota_dimension: $form.dimension}}
