# ArgMax and ArgMin along each axis, with both index types. There are many rows, so that each place wins in some.
id: [$op, axes]
matrix:
  op: [ArgMax, ArgMin]
  form:
    channels: {shape: [2, 6, 7, 17], axis: 3, index: int32, data: [-2, 6]}
    last-of-33-int64: {shape: [130, 33], axis: -1, index: int64, data: [-6, 2]}
    last-of-16: {shape: [64, 16], axis: [1], index: int32, data: [-2, 6]}
    first: {shape: [9, 5, 7], axis: 0, index: int32, data: [-2, 6]}
    middle-of-300: {shape: [2, 300, 12], axis: -2, index: int32, data: [-2, 6]}
    all-negative: {shape: [2, 5, 3, 4], axis: 1, index: int32, data: [-7, -1]}
    all-positive: {shape: [24, 3], axis: 1, index: int32, data: [1, 7]}
    vector: {shape: [41], axis: 0, index: int32, data: [-2, 6]}
    rank6-int64: {shape: [2, 1, 3, 4, 2, 3], axis: {type: int64, values: -3}, index: int64, data: [-2, 6]}
  precision: [float32, int8, uint8, float16]
exclude:
  - {form: [last-of-16, first, middle-of-300, all-positive, vector, rank6-int64], precision: [uint8, float16]}
  - {form: [last-of-33-int64, all-negative], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape}
operations:
  - {type: $op, inputs: [x, $form.axis], output: y, options: {output_type: $form.index}}
test:
  inputs: {x: {uniform: $form.data}}
