# The optimized kernel for shuffled weights does not apply the fused activation: this RELU gives -1152.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k FullyConnected-shuffled-ignores-activation --backend litert-optimized
outputs: [y]
operands:
  x: {type: uint8, shape: [1, 16], quant: {scale: 1, zero_point: 128}}
  weights: {type: uint8, shape: [4, 16], constant: 255, quant: {scale: 1, zero_point: 128}}
  y: {quant: {scale: 1}}
operations:
  - {type: FullyConnected, inputs: [x, weights, [0, 0, 0, 0]], outputs: [y, workspace], options: {activation: RELU, weights_format: SHUFFLED4x16INT8}}
test: {inputs: {x: {constant: 200}}, outputs: {y: {constant: 0}}}
