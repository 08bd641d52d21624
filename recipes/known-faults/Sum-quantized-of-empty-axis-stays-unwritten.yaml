# The optimized kernel leaves a quantized sum over an empty axis unwritten, so the result is what its memory held.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k Sum-quantized-of-empty-axis-stays-unwritten --backend litert-optimized
operands:
  a: {type: int16, shape: [1024], quant: {scale: 1}}
  x: {type: int16, shape: [2, 0], quant: {scale: 1}}
  sums: {quant: {scale: 1}}
operations:
  # These two leave values in the memory that the sums then get.
  - {type: ReverseV2, inputs: [a, [0]], output: reversed}
  - {type: Gather, inputs: [reversed, [0, 1]], output: two}
  - {type: Sum, inputs: [x, [1]], output: sums}
  - {type: Minimum, inputs: [sums, two], output: y}
test: {inputs: {a: {constant: 7}}, outputs: {y: {constant: 0}}}
