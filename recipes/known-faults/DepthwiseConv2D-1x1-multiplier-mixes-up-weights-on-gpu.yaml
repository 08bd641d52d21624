# With a 1x1 filter, several channels and a depth multiplier, the GPU takes the weights in the order 1, 3, 2, 4.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k DepthwiseConv2D-1x1-multiplier-mixes-up-weights-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 1, 2]}
  w: {shape: [1, 1, 1, 4], values: [1, 2, 3, 4]}
operations:
  - {type: DepthwiseConv2D, inputs: [x, w, [0, 0, 0, 0]], output: y}
test: {inputs: {x: {values: [1, 10]}}, outputs: {y: {values: [1, 2, 30, 40]}}}
