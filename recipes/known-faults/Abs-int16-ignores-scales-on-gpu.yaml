# The GPU computes int16 on the stored values, without their scales. Also in Add, Sub, Mul, Div, Sum and ReduceProd.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Abs-int16-ignores-scales-on-gpu --backend gpu
operands:
  x: {type: int16, shape: [1, 2], quant: {scale: 1}}
  y: {quant: {scale: 0.125}}
operations:
  - {type: Abs, inputs: [x], output: y}
test: {inputs: {x: {values: [[-1, 2]]}}, outputs: {y: {values: [[8, 16]]}}}
