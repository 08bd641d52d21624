# The optimized kernel keeps one running sum of squares, so a large value spoils the windows that no longer hold it.
# The last result here is 1.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k LocalResponseNormalization-large-value-spoils-later-windows --backend litert-optimized
operands:
  x: {shape: [1, 1, 1, 5]}
operations:
  - {type: LocalResponseNormalization, inputs: [x], output: y, options: {radius: 1, bias: 1, alpha: 1, beta: 0.5}}
test: {inputs: {x: {values: [10000, 1, 0, 0, 1]}}, outputs: {y: {values: [1, 0.0001, 0, 0, 0.70710677]}}}
