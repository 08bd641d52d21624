# XNNPACK takes a hybrid BatchMatMul whose int8 rhs is no constant, and gives wrong values.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k BatchMatMul-hybrid-varying-rhs-gives-wrong-values --backend xnnpack
operands:
  x: {shape: [1, 1]}
  rhs: {type: int8, shape: [1, 2], quant: {scale: 1}}
operations:
  - {type: BatchMatMul, inputs: [x, rhs], output: y}
test: {inputs: {x: {values: [[1]]}, rhs: {values: [[2, 3]]}}, outputs: {y: {values: [[2, 3]]}}}
