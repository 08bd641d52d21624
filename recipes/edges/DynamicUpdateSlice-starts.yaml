# Starts that fit, and that are clamped at either end so that the block does.
matrix:
  form:
    inside: {shape: [4, 5, 7], update: [2, 2, 3], start: [1, 2, 3], rank: 3, index: int32}
    cache-row: {shape: [1, 6, 2, 17], update: [1, 1, 2, 17], start: [0, 4, 0, 0], rank: 4, index: int32}
    clamped: {shape: [4, 5, 6], update: [2, 3, 2], start: [3, -1, 100], rank: 3, index: int32}
    whole: {shape: [3, 5], update: [3, 5], start: [1, 2], rank: 2, index: int32}
    long-vector-int64: {shape: [300], update: [33], start: [260], rank: 1, index: int64}
    rank5: {shape: [3, 2, 3, 4, 3], update: [2, 2, 1, 2, 2], start: [1, 0, 2, 1, 1], rank: 5, index: int32}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [inside, whole, long-vector-int64, rank5], precision: [uint8, int16, float16]}
  - {form: clamped, precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: &range {min: -1, max: 5}}
  update: {shape: $form.update, quant: *range}
  start: {type: $form.index, shape: $form.rank}
operations:
  - {type: DynamicUpdateSlice, inputs: [x, update, start], output: y}
test:
  inputs: {start: {values: $form.start}}
