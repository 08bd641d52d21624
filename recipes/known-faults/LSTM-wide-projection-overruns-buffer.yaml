# LiteRT writes past a scratch buffer if a float LSTM projects to more outputs than it has cells, and crashes.
# Fails on: litert, litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k LSTM-wide-projection-overruns-buffer --backend litert
operands:
  x: {shape: [256, 1]}
  w: {values: [[0]]}
  r: {shape: [1, 1024], constant: 0}
  projection: {shape: [1024, 1], constant: 1}
  output_state: {shape: [256, 1024], is_variable: true}
  cell_state: {shape: [256, 1], is_variable: true}
operations:
  - {type: LSTM, inputs: [x, w, w, [[1]], w, r, r, r, r, null, null, null, [0], [0], [0], [0], projection, null, output_state, cell_state, null, null, null, null], output: y, options: {activation: RELU}}
test: {inputs: {x: {constant: 8}}, outputs: {y: {constant: 2}}}
