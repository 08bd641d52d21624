# XNNPACK crashes on a Dequantize of a constant with scales in blocks, whose result goes to an operator that it takes.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k Dequantize-constant-in-blocks-crashes --backend litert-default
operands:
  x: {shape: [2, 2]}
  stored: {type: int8, shape: [2, 2], values: [1, 2, 3, 4], quant: {blocks: {scales: scales, block_shape: [1, 2]}}}
  scales: {shape: [2, 1], values: [0.5, 2]}
operations:
  - {type: Dequantize, inputs: [stored], output: reals}
  - {type: Add, inputs: [x, reals], output: y}
test: {inputs: {x: {constant: 1}}, outputs: {y: {values: [1.5, 2, 7, 9]}}}
