# The GPU does not raise a `begin` that lies before the start to 0, and reads outside the input.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k StridedSlice-does-not-clamp-begin-on-gpu --backend gpu
operands:
  x: {shape: [4]}
operations:
  - {type: StridedSlice, inputs: [x, [-5], [1], [2]], output: y}
test: {inputs: {x: {values: [1, 2, 3, 4]}}, outputs: {y: {values: [1]}}}
