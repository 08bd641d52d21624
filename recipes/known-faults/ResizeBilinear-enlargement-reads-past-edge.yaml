# In int8 and int16, the distance between pixels is rounded to 1/1024, here upward. So the last pixel of a great
# enlargement lies past its row, and is read from the next row or from beyond the tensor.
# Fails on: litert, litert-optimized, tflm
# Repeat: chef test --suite known-faults -k ResizeBilinear-enlargement-reads-past-edge --backend litert
operands:
  x: {type: int8, shape: [1, 2, 1, 1], quant: {scale: 1}}
operations:
  - {type: ResizeBilinear, inputs: [x, [2, 65]], output: wide}
  - {type: Slice, inputs: [wide, [0, 0, 63, 0], [1, 1, 2, 1]], output: y}
test: {inputs: {x: {values: [10, 90]}}, outputs: {y: {values: [10, 10]}}}
