# The GPU fuses a Pad into the next pool as that pool's own padding, so the zeros do not count.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Pad-before-pool-is-left-out-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 2, 1]}
operations:
  - {type: Pad, inputs: [x, [[0, 0], [0, 0], [1, 0], [0, 0]]], output: h}
  - {type: AveragePool2D, inputs: [h], output: y, options: {filter_width: 2, filter_height: 1, stride_w: 1, stride_h: 1, padding: VALID}}
test: {inputs: {x: {values: [2, 4]}}, outputs: {y: {values: [1, 3]}}}
