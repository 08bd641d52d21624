# The GPU crashes on int8 weights with scales in blocks. Also on such an int2 table in EmbeddingLookup. TFLM takes the
# model too, and gives wrong values.
# Fails on: tflm, gpu
# Repeat: chef test --suite known-faults -k BatchMatMul-block-scales-crash-on-gpu --backend gpu
operands:
  x: {type: int8, shape: [1, 1], quant: {scale: 1}}
  w: {type: int8, values: [[3, 4]], quant: {blocks: {scales: scales, block_shape: [1, 2]}}}
  scales: {type: float16, values: [[1]]}
  y: {quant: {scale: 1}}
operations:
  - {type: BatchMatMul, inputs: [x, w], output: y}
test: {inputs: {x: {values: [[10]]}}, outputs: {y: {values: [[30, 40]]}}}
