# TFLM crashes on an SVDF without its optional bias, in float32 and in int8.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k SVDF-without-bias-crashes --backend tflm
operands:
  x: {shape: [1, 1]}
  state: {shape: [1, 2], is_variable: true}
operations:
  - {type: SVDF, inputs: [x, [[1], [2]], [[3], [4]], null, state], output: y, options: {rank: 1}}
test: {inputs: {x: {values: [1]}}, outputs: {y: {values: [3, 8]}}}
