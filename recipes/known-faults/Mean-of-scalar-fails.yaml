# XNNPACK takes a reduction of a scalar whose axis is not 0, and then fails to prepare.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k Mean-of-scalar-fails --backend xnnpack
operands:
  x: {shape: []}
operations:
  - {type: Mean, inputs: [x, [-1]], output: y}
test: {inputs: {x: {constant: 3}}, outputs: {y: {constant: 3}}}
