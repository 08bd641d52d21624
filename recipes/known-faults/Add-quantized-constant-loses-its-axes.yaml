# With a quantized constant of one value, XNNPACK's result lacks the axes that the constant adds. Also in Sub and Mul.
# It takes a fused activation, or another operator that reads the result.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k Add-quantized-constant-loses-its-axes --backend xnnpack
operands:
  x: {type: int8, shape: [2], quant: {scale: 1}}
  c: {type: int8, values: [[1]], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Add, inputs: [x, c], output: y, options: {activation: RELU}}
test: {inputs: {x: {values: [3, 4]}}, outputs: {y: {values: [[4, 5]]}}}
