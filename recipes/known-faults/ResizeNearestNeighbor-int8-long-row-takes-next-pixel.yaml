# In 8 bits, the optimized kernel rounds its step up to 16 bits, which adds up along a row. Pixel 249 of 274 lies at
# 9.996 of 11, and is a copy of pixel 10, not 9.
# Fails on: litert-optimized
# Repeat: chef test --suite known-faults -k ResizeNearestNeighbor-int8-long-row-takes-next-pixel --backend litert-optimized
operands:
  x: {type: int8, shape: [1, 1, 11, 1], quant: {scale: 1}}
operations:
  - {type: ResizeNearestNeighbor, inputs: [x, [1, 274]], output: row}
  - {type: Slice, inputs: [row, [0, 0, 249, 0], [1, 1, 1, 1]], output: y}
test: {inputs: {x: {values: [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100]}}, outputs: {y: {values: [90]}}}
