# One step of four units. The hidden state is kept from run to run.
matrix: {precision: [float32, float16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  weights: {shape: [4, 3], gaussian: [0, 0.5]}
  recurrent_weights: {shape: [4, 4], gaussian: [0, 0.5]}
  bias: {shape: [4], gaussian: [0, 0.5]}
  hidden_state: {shape: [2, 4], is_variable: true}
operations:
  - {type: RNN, inputs: [x, weights, recurrent_weights, bias, hidden_state], output: y, options: {activation: TANH}}
