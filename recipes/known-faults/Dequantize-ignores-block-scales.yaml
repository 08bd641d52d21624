# TFLM neither reads nor refuses scales in blocks, and gives zeros. So do its int8 FullyConnected and BatchMatMul.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k Dequantize-ignores-block-scales --backend tflm
operands:
  x: {type: int8, shape: [1, 4], quant: {blocks: {scales: scales, block_shape: [1, 2]}}}
  scales: {values: [[2, 10]]}
operations:
  - {type: Dequantize, inputs: [x], output: y}
test: {inputs: {x: {values: [1, 2, 3, 4]}}, outputs: {y: {values: [2, 4, 30, 40]}}}
