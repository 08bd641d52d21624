# Both layouts, a single step, a long sequence whose cell state grows, and sizes that leave tails.
x-parts:
  - &input {shape: [$size.cells, $size.depth], gaussian: [0, 0.25]}
  - &recurrent {shape: [$size.cells, $size.cells], gaussian: [0, 0.3]}
  - &bias {shape: [$size.cells], uniform: [-0.7, 1]}
matrix:
  size:
    time-major: {x: [4, 3, 17], batch: 3, depth: 17, cells: 7, time_major: true, clip: 0}
    time-major-clip: {x: [3, 3, 8], batch: 3, depth: 8, cells: 16, time_major: true, clip: 0.6}
    batch-major: {x: [2, 3, 35], batch: 2, depth: 35, cells: 17, time_major: false, clip: 0.9}
    one-step: {x: [5, 1, 1], batch: 5, depth: 1, cells: 3, time_major: false, clip: 0}
    long: {x: [1, 20, 3], batch: 1, depth: 3, cells: 4, time_major: false, clip: 0}
  precision: [float32, float16, int8, int16, int8-weights, float16-weights]
exclude:
  - {size: [time-major-clip, batch-major, one-step, long], precision: [float16, float16-weights]}
precision: $precision
operands:
  x: {shape: $size.x}
  output_state: {shape: [$size.batch, $size.cells], is_variable: true}
  cell_state: {shape: [$size.batch, $size.cells], is_variable: true}
operations:
  - type: UnidirectionalSequenceLSTM
    inputs: [x, *input, *input, *input, *input, *recurrent, *recurrent, *recurrent, *recurrent, null, null, null,
             *bias, {shape: [$size.cells], uniform: [1, 2]}, *bias, *bias, null, null, output_state, cell_state]
    output: y
    options: {time_major: $size.time_major, cell_clip: $size.clip}
test: {inputs: {x: {uniform: [-3, 1.5]}}}
