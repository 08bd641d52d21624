# TFLM reads the int32 bias of an int16 TransposeConv as int64.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k TransposeConv-int32-bias-read-as-int64 --backend tflm
operands:
  x: {type: int16, shape: [1, 1, 1, 1], quant: {scale: 1}}
  filter: {type: int8, shape: [2, 1, 1, 1], values: [1, 1], quant: {scale: 1}}
  bias: {type: int32, values: [-100, 0], quant: {scale: 1}}
  y: {quant: {scale: 2}}
operations:
  - {type: TransposeConv, inputs: [[1, 1, 1, 2], filter, x, bias], output: y}
test: {inputs: {x: {values: [10]}}, outputs: {y: {values: [-45, 5]}}}
