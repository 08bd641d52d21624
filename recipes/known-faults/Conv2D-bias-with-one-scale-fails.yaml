# XNNPACK takes a convolution in which only one of filter and bias has a scale for each channel, and then fails to prepare.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k Conv2D-bias-with-one-scale-fails --backend xnnpack
operands:
  x: {type: int8, shape: [1, 1, 1, 1], quant: {scale: 1}}
  filter: {type: int8, shape: [2, 1, 1, 1], values: [2, 3], quant: {scale: [1, 1]}}
  bias: {type: int32, values: [0, 0], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: y}
test: {inputs: {x: {constant: 1}}, outputs: {y: {values: [[[[2, 3]]]]}}}
