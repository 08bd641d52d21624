# TFLM computes a float LSTM with tanh, whatever its activation is.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k UnidirectionalSequenceLSTM-ignores-activation --backend tflm
operands:
  x: {shape: [1, 1, 1]}
  w: {values: [[0]]}
  output_state: {shape: [1, 1], is_variable: true}
  cell_state: {shape: [1, 1], is_variable: true}
operations:
  - {type: UnidirectionalSequenceLSTM, inputs: [x, w, w, [[1]], w, w, w, w, w, null, null, null, [0], [0], [0], [0], null, null, output_state, cell_state, null, null, null, null], output: y, options: {activation: RELU}}
test: {inputs: {x: {values: [8]}}, outputs: {y: {values: [2]}}}
