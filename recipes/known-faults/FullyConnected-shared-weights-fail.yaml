# XNNPACK takes int8 weights that a FullyConnected shares with an Add, a Mul or a BatchMatMul, and then fails to prepare that one.
# Fails on: xnnpack, litert-default, gpu
# Repeat: chef test --suite known-faults -k FullyConnected-shared-weights-fail --backend xnnpack
operands:
  x: {type: int8, shape: [2, 1], quant: {scale: 1}}
  weights: {type: int8, values: [[2], [3]], quant: {scale: 1}}
  y: {quant: {scale: 1}}
  z: {quant: {scale: 1}}
operations:
  - {type: FullyConnected, inputs: [x, weights, null], output: y}
  - {type: Mul, inputs: [x, weights], output: z}
test: {inputs: {x: {values: [1, 4]}}, outputs: {y: {values: [[2, 3], [8, 12]]}, z: {values: [[2], [12]]}}}
