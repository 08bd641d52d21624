# XNNPACK takes a Softmax of rank 7, and then fails to prepare. So too a Mean, Concatenation, FullyConnected or BatchMatMul.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k Softmax-rank-7-fails --backend xnnpack
operands:
  x: {shape: [1, 1, 1, 1, 1, 1, 2]}
operations:
  - {type: Softmax, inputs: [x], output: y}
test: {inputs: {x: {constant: 1}}, outputs: {y: {constant: 0.5}}}
