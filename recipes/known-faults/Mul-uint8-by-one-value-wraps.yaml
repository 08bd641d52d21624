# Where one uint8 factor is a single value, a product of more than 32,767 steps wraps in 16 bits: 200 times 200 gives 0.
# It takes 8 elements.
# Fails on: litert-optimized
# Repeat: chef test --suite known-faults -k Mul-uint8-by-one-value-wraps --backend litert-optimized
operands:
  x: {type: uint8, shape: [8], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Mul, inputs: [[200], x], output: y}
test: {inputs: {x: {values: [200, 1, 0, 1, 0, 1, 0, 1]}}, outputs: {y: {values: [255, 200, 0, 200, 0, 200, 0, 200]}}}
