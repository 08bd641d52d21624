# One step of four cells, with one matrix for all gates. uint8 keeps an int16 state.
matrix: {precision: [float32, uint8]}
precision: $precision
operands:
  x: {shape: [2, 2]}
  prev_activation: {shape: [2, 4], is_variable: true}
  prev_state: {shape: [2, 4], is_variable: true}
operations:
  - type: BasicLSTM
    inputs: [x, prev_activation, {shape: [16, 6], gaussian: [0, 0.5]}, {shape: [16], gaussian: [0, 0.5]}, prev_state]
    outputs: [activation, state, concat, gate_sums]
outputs: [activation, state]
test:
  inputs: {x: {uniform: [-1, 1]}}  # all that uint8 holds here
