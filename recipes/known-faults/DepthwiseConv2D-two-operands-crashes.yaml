# The optimized float32 kernel crashes on a DepthwiseConv2D of two operands, which the reference kernel runs without a bias.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k DepthwiseConv2D-two-operands-crashes --backend litert-optimized
operands:
  x: {shape: [1, 1, 1, 1]}
  filter: {shape: [1, 1, 1, 1], values: [2]}
operations:
  - {type: DepthwiseConv2D, inputs: [x, filter], output: y, exact: true}
test: {inputs: {x: {values: [3]}}, outputs: {y: {values: [6]}}}
