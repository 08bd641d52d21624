# With `offset`, LiteRT reads `end` while it prepares, even if that is no constant, and crashes.
# Fails on: litert, litert-optimized, litert-default, xnnpack, gpu
# Repeat: chef test --suite known-faults -k StridedSlice-offset-with-fed-end-crashes --backend litert
operands:
  x: {shape: [4]}
  end: {type: int32, shape: [1]}
  y: {shape: [2]}
operations:
  - {type: StridedSlice, inputs: [x, [1], end, [1]], output: y, options: {offset: true}}
test: {inputs: {x: {values: [1, 2, 3, 4]}, end: {values: [2]}}, outputs: {y: {values: [2, 3]}}}
