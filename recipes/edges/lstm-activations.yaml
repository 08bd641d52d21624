# An activation other than TANH serves both the cell gate and the output. A diagonal recurrence is a vector.
id: [$op, activations]
x-parts:
  - &input {shape: [17, 9], gaussian: [0, 0.5]}
  - &bias {shape: [17], uniform: [-0.7, 1.5]}
  - &matrix {shape: [17, 17], gaussian: [0, 0.1]}
matrix:
  op:
    LSTM: {type: LSTM, x: [2, 9]}
    UnidirectionalSequenceLSTM: {type: UnidirectionalSequenceLSTM, x: [2, 3, 9]}
  form:
    RELU: {activation: RELU, recurrent: *matrix}
    RELU6: {activation: RELU6, recurrent: *matrix}
    diagonal: {activation: TANH, recurrent: {shape: [17], uniform: [-1, 1]}}
  precision: [float32, int8-weights]
exclude:
  - {op: UnidirectionalSequenceLSTM, form: [RELU, RELU6], precision: float32}  # TFLM gets these wrong
  - {op: LSTM, form: diagonal}
precision: $precision
operands:
  x: {shape: $op.x}
  output_state: {shape: [2, 17], is_variable: true}
  cell_state: {shape: [2, 17], is_variable: true}
operations:
  - type: $op.type
    inputs: [x, *input, *input, *input, *input, $form.recurrent, $form.recurrent, $form.recurrent, $form.recurrent,
             null, null, null, *bias, *bias, *bias, *bias, null, null, output_state, cell_state]
    output: y
    options: {activation: $form.activation}
test: {inputs: {x: {uniform: [-4, 6]}}}
