# On the GPU, an int8 result of over 2^31 steps becomes -128, not 127. Also in ReduceProd.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Exp-int8-far-past-range-gives-lowest-on-gpu --backend gpu
operands:
  x: {type: int8, shape: [1, 2], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Exp, inputs: [x], output: y}
test: {inputs: {x: {values: [[3, 30]]}}, outputs: {y: {values: [[20, 127]]}}}
