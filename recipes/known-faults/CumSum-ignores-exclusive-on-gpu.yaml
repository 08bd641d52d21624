# The GPU ignores `exclusive` and `reverse`.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k CumSum-ignores-exclusive-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 3, 1]}
operations:
  - {type: CumSum, inputs: [x, 2], output: y, options: {exclusive: true}}
test: {inputs: {x: {values: [1, 2, 4]}}, outputs: {y: {values: [0, 1, 3]}}}
