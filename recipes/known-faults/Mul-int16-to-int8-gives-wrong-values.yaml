# TFLM takes a Mul of int16 operands with an 8-bit result, which it has no kernel for, and writes the result as int16.
# Fails on: tflm, gpu
# Repeat: chef test --suite known-faults -k Mul-int16-to-int8-gives-wrong-values --backend tflm
operands:
  x: {type: int16, shape: [4], quant: {scale: 0.000030517578125}}
  y: {type: int8, quant: {scale: 0.0078125}}
operations:
  - {type: Mul, inputs: [x, x], output: y}
test: {inputs: {x: {values: [4096, 8192, 16384, 24576]}}, outputs: {y: {values: [2, 8, 32, 72]}}}
