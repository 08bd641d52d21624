# Each seed counts, and the stream moves on from run to run, also where a run uses part of a block of four.
id: [$op, seeds]
matrix:
  op: [RandomUniform, RandomStandardNormal]
  form:
    whole-blocks: {shape: [2, 8], seeds: {seed: 7, seed2: 11}}
    first-seed: {shape: [257], seeds: {seed: 123456789}}
    second-seed: {shape: [3, 1, 2, 1, 3], seeds: {seed2: 5}}
    negative-seeds: {shape: [7], seeds: {seed: -3, seed2: -70000}}
  precision: [float32]
precision: $precision
operations:
  - {type: $op, inputs: [$form.shape], output: y, options: $form.seeds}
