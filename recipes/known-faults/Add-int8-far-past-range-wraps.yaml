# An int8 sum that lies more than 32,767 steps out wraps in 16 bits, and may come out at the wrong end of the range.
# It takes 16 elements; 8 beside a single value, or in uint8.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k Add-int8-far-past-range-wraps --backend litert-optimized
operands:
  x: {type: int8, shape: [16], quant: {scale: 1}}
  input2: {type: int8, shape: [16], constant: 0, quant: {scale: 1}}
  y: {quant: {scale: 0.0002}}
operations:
  - {type: Add, inputs: [x, input2], output: y}
test: {inputs: {x: {constant: 10}}, outputs: {y: {constant: 127}}}
