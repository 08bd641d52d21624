# One step of four cells. The rows of the weights are those of the input, cell, forget and output gates.
matrix: {precision: [float32, float16, uint8, float16-weights]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  prev_activation: {shape: [2, 4], is_variable: true}
  weights: {shape: [16, 7], gaussian: [0, 0.5]}  # [4 * cells, depth + cells]
  bias: {shape: [16], gaussian: [0, 0.5]}
  prev_state: {shape: [2, 4], is_variable: true}
operations:
  - type: BasicLSTM
    inputs: [x, prev_activation, weights, bias, prev_state]
    outputs: [activation, state, concat, gate_sums]
test:
  inputs: {x: {uniform: [-1, 1]}}  # all that the uint8 form holds
