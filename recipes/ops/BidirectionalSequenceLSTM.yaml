# Four cells in each direction, over two sequences of five steps.
matrix: {precision: [float32, float16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [5, 2, 3]}  # [time, batch, depth]
  fw_output_state: {shape: [2, 4], is_variable: true}
  fw_cell_state: {shape: [2, 4], is_variable: true}
  bw_output_state: {shape: [2, 4], is_variable: true}
  bw_cell_state: {shape: [2, 4], is_variable: true}
operations:
  - type: BidirectionalSequenceLSTM
    inputs:
      input: x
      fw_input_to_input_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      fw_input_to_forget_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      fw_input_to_cell_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      fw_input_to_output_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      fw_recurrent_to_input_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      fw_recurrent_to_forget_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      fw_recurrent_to_cell_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      fw_recurrent_to_output_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      fw_input_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      fw_forget_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      fw_cell_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      fw_output_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      fw_output_state: fw_output_state
      fw_cell_state: fw_cell_state
      bw_input_to_input_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      bw_input_to_forget_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      bw_input_to_cell_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      bw_input_to_output_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      bw_recurrent_to_input_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      bw_recurrent_to_forget_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      bw_recurrent_to_cell_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      bw_recurrent_to_output_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      bw_input_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      bw_forget_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      bw_cell_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      bw_output_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      bw_output_state: bw_output_state
      bw_cell_state: bw_cell_state
    outputs: [forward, backward]
    options: {activation: TANH, time_major: true}
