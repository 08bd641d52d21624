# XNNPACK takes a Dequantize or Densify of a constant whose result is an output of the model, and then fails in the run.
# Fails on: xnnpack, litert-default, gpu
# Repeat: chef test --suite known-faults -k Dequantize-constant-as-output-fails --backend xnnpack
operands:
  c: {type: float16, values: [1, 2]}
operations:
  - {type: Dequantize, inputs: [c], output: y}
test: {outputs: {y: {values: [1, 2]}}}
