# Four cells over two sequences of five steps.
matrix: {precision: [float32, float16, int8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [2, 5, 3]}  # [batch, time, depth]
  output_state: {shape: [2, 4], is_variable: true}
  cell_state: {shape: [2, 4], is_variable: true}
operations:
  - type: UnidirectionalSequenceLSTM
    inputs:
      input: x
      input_to_input_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      input_to_forget_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      input_to_cell_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      input_to_output_weights: {shape: [4, 3], gaussian: [0, 0.5]}
      recurrent_to_input_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      recurrent_to_forget_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      recurrent_to_cell_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      recurrent_to_output_weights: {shape: [4, 4], gaussian: [0, 0.5]}
      input_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      forget_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      cell_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      output_gate_bias: {shape: [4], gaussian: [0, 0.5]}
      output_state: output_state
      cell_state: cell_state
    output: y
    options: {activation: TANH, cell_clip: 10}
