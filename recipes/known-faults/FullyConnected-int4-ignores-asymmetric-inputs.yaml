# The optimized hybrid kernel for int4 weights ignores `asymmetric_quantize_inputs`.
# Its symmetric steps are twice as large, and round these ones to zero.
# Fails on: litert-optimized
# Repeat: chef test --suite known-faults -k FullyConnected-int4-ignores-asymmetric-inputs --backend litert-optimized
operands:
  x: {shape: [1, 32]}
  weights: {type: int4, shape: [4, 32], constant: 1, quant: {scale: 1}}
operations:
  - {type: FullyConnected, inputs: [x, weights], output: y, options: {asymmetric_quantize_inputs: true}}
test:
  inputs: {x: {values: [255, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}}
  outputs: {y: {constant: 286}}
