# The batch axis before and after the sequence, beside it and apart; lengths of 0, of 1, odd, even and whole.
matrix:
  form:
    batch-major: {shape: [5, 6, 9], options: {batch_dim: 0, seq_dim: 1}, index: int32}
    time-major: {shape: [6, 5, 3], options: {batch_dim: 1, seq_dim: 0}, index: int32}
    apart-int64: {shape: [2, 5, 3, 6], options: {batch_dim: 1, seq_dim: 3}, index: int64}
    apart-time-first: {shape: [2, 7, 2, 5, 2], options: {batch_dim: 3, seq_dim: 1}, index: int32}
  precision: [float32, uint8, int16]
exclude:
  - {form: [time-major, apart-int64], precision: int16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
  lengths: {type: $form.index, shape: [5]}
operations:
  - {type: ReverseSequence, inputs: [x, lengths], output: y, options: $form.options}
test:
  inputs: {lengths: {values: [6, 0, 3, 1, 4]}}
