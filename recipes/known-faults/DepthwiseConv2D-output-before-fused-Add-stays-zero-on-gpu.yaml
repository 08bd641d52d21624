# The GPU fuses two operators although the result between them is an output, which it then never writes. Also before a
# Slice that takes everything, and between a PadV2 and a pool.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k DepthwiseConv2D-output-before-fused-Add-stays-zero-on-gpu --backend gpu
outputs: [h, y]
operands:
  x: {shape: [1, 1, 2, 1]}
  w: {shape: [1, 1, 1, 1], values: [2]}
operations:
  - {type: DepthwiseConv2D, inputs: [x, w, [0]], output: h}
  - {type: Add, inputs: [h, 10], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {h: {values: [2, 4]}, y: {values: [12, 14]}}}
