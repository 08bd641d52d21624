# The GPU crashes if the value for the hot position is no constant.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k OneHot-fed-on-value-crashes-on-gpu --backend gpu
operands:
  i: {type: int32, shape: [1]}
  hot: {shape: []}
operations:
  - {type: OneHot, inputs: [i, 2, hot, 0], output: y}
test: {inputs: {i: {values: [1]}, hot: {values: 5}}, outputs: {y: {values: [[0, 5]]}}}
