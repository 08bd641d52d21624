# XNNPACK takes a FullyConnected in which a unit has the scale 0, and then fails to prepare. It leaves such a Conv2D to LiteRT.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k FullyConnected-scale-of-zero-fails --backend xnnpack
operands:
  x: {shape: [1, 1]}
  weights: {type: int8, values: [[0], [3]], quant: {scale: [0, 1]}}
operations:
  - {type: FullyConnected, inputs: [x, weights, null], output: y}
test: {inputs: {x: {constant: 1}}, outputs: {y: {values: [[0, 3]]}}}
