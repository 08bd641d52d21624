# LiteRT compares a constant with its reference in the first run alone, and gives that result in every later one.
# Fails on: litert, litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k NumericVerify-of-constant-keeps-first-result --backend litert
operands:
  x: {type: float16, values: [1, 2]}
  reference: {shape: [2]}
operations:
  - {type: NumericVerify, inputs: [x, reference], output: y, options: {tolerance: 1.0}}
