# XNNPACK takes a BatchMatMul whose rows are empty, and then fails to prepare.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k BatchMatMul-empty-rows-fail --backend xnnpack
operands:
  x: {shape: [1, 0]}
  rhs: {shape: [0, 1]}
operations:
  - {type: BatchMatMul, inputs: [x, rhs], output: y}
test: {outputs: {y: {constant: 0}}}
