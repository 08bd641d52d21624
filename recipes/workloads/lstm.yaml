# One step of four cells, with layer normalization and a projection to five outputs. int8 is the 8x8_16 kernel.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  output_state: {shape: [2, 5], is_variable: true}
  cell_state: {shape: [2, 4], is_variable: true}
operations:
  - type: LSTM
    inputs:
      input: x
      input_to_input_weights: &from_input {shape: [4, 3], gaussian: [0, 0.5]}
      input_to_forget_weights: *from_input
      input_to_cell_weights: *from_input
      input_to_output_weights: *from_input
      recurrent_to_input_weights: &recurrent {shape: [4, 5], gaussian: [0, 0.5]}
      recurrent_to_forget_weights: *recurrent
      recurrent_to_cell_weights: *recurrent
      recurrent_to_output_weights: *recurrent
      input_gate_bias: &bias {shape: [4], gaussian: [0, 0.5]}
      forget_gate_bias: *bias
      cell_gate_bias: *bias
      output_gate_bias: *bias
      projection_weights: {shape: [5, 4], gaussian: [0, 0.5]}
      projection_bias: {shape: [5], gaussian: [0, 0.1]}
      output_state: output_state
      cell_state: cell_state
      input_layer_norm_coefficients: &coefficients {shape: [4], uniform: [0.5, 1]}
      forget_layer_norm_coefficients: *coefficients
      cell_layer_norm_coefficients: *coefficients
      output_layer_norm_coefficients: *coefficients
    output: y
    options: {activation: TANH, cell_clip: 4}
