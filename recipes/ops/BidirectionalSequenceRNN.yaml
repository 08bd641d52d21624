# Four units forward and two backward, over two sequences of five steps.
matrix: {precision: [float32, float16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [2, 5, 3]}  # [batch, time, depth]
  fw_state: {shape: [2, 4], is_variable: true}
  bw_state: {shape: [2, 2], is_variable: true}
operations:
  - type: BidirectionalSequenceRNN
    inputs:
      input: x
      fw_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      fw_recurrent_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      fw_bias: {shape: [4], gaussian: [0, 0.5]}
      fw_hidden_state: fw_state
      bw_weights: {shape: [2, 3], gaussian: [0, 0.5]}
      bw_recurrent_weights: {shape: [2, 2], gaussian: [0, 0.5]}
      bw_bias: {shape: [2], gaussian: [0, 0.5]}
      bw_hidden_state: bw_state
    outputs: [forward, backward]
    options: {activation: TANH}
