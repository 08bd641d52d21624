# In int8, LiteRT reads the intermediates and activates in fixed point; TFLM reads none, and activates by table.
x-parts:
  - &input {shape: [16, 3], gaussian: [0, 0.3]}
  - &recurrent {shape: [16, 16], gaussian: [0, 0.3]}
  - &bias {shape: [16], uniform: [-0.7, 1]}
matrix: {precision: [int8]}
precision: $precision
operands:
  x: {shape: [4, 12, 3]}
  output_state: {shape: [4, 16], is_variable: true}
  cell_state: {shape: [4, 16], is_variable: true}
operations:
  - type: UnidirectionalSequenceLSTM
    inputs: [x, *input, *input, *input, *input, *recurrent, *recurrent, *recurrent, *recurrent, null, null, null,
             *bias, *bias, *bias, *bias, null, null, output_state, cell_state]
    output: y
test: {inputs: {x: {uniform: [-1.5, 3]}}}
