# With a 1x1 int8 filter, the GPU ignores strides and groups. Also where the input is float32.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Conv2D-int8-1x1-ignores-stride-on-gpu --backend gpu
operands:
  x: {type: int8, shape: [1, 1, 3, 1], quant: {scale: 1}}
  w: {type: int8, shape: [1, 1, 1, 1], values: [1], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Conv2D, inputs: [x, w, [0]], output: y, options: {stride_w: 2}}
test: {inputs: {x: {values: [10, 20, 30]}}, outputs: {y: {values: [10, 30]}}}
