# TFLM prepares a float32 PRelu of more than four dimensions, and aborts when it runs it.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k PRelu-rank-5-aborts --backend tflm
operands:
  x: {shape: [1, 1, 1, 1, 2]}
operations:
  - {type: PRelu, inputs: [x, [0.5, 0.25]], output: y}
test: {inputs: {x: {values: [-4, 2]}}, outputs: {y: {values: [-2, 2]}}}
