# With an `alpha` above 1, the GPU leaves negative values as they are.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k LeakyRelu-alpha-above-1-is-ignored-on-gpu --backend gpu
operands:
  x: {shape: [1, 2]}
operations:
  - {type: LeakyRelu, inputs: [x], output: y, options: {alpha: 2}}
test: {inputs: {x: {values: [[-1, 3]]}}, outputs: {y: {values: [[-2, 3]]}}}
