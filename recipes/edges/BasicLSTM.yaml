# One batch and several, a single cell, and sizes around the widths of vectors; both states carry on from run to run.
matrix:
  size:  # weights: [4 * cells, depth + cells]
    one-cell: {x: [5, 2], state: [5, 1], weights: [4, 3], bias: [4]}
    one-batch: {x: [1, 8], state: [1, 8], weights: [32, 16], bias: [32]}
    tails: {x: [3, 18], state: [3, 17], weights: [68, 35], bias: [68]}
  precision: [float32, uint8]
precision: $precision
operands:
  x: {shape: $size.x}
  prev_activation: {shape: $size.state, is_variable: true}
  weights: {shape: $size.weights, uniform: [-0.6, 0.8]}
  bias: {shape: $size.bias, uniform: [-0.7, 1]}
  prev_state: {shape: $size.state, is_variable: true}
operations:
  - type: BasicLSTM
    inputs: [x, prev_activation, weights, bias, prev_state]
    outputs: [activation, state, concat, gate_sums]
test: {inputs: {x: {uniform: [-1, 1]}}}
