# An int8 product is clamped to 16 bits, and then wraps when the zero point is added, so that -128 comes out as 127.
# It takes 16 elements, or 8 in uint8.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k Mul-int8-far-past-range-wraps --backend litert-optimized
operands:
  x: {type: int8, shape: [16], quant: {scale: 1}}
  input2: {type: int8, shape: [16], constant: 10, quant: {scale: 1}}
  y: {quant: {scale: 0.002, zero_point: -1}}
operations:
  - {type: Mul, inputs: [x, input2], output: y}
test: {inputs: {x: {constant: -100}}, outputs: {y: {constant: -128}}}
