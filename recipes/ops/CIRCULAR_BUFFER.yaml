# The inputs of the last three runs, as a streaming convolution reads them.
operands:
  x: {type: int8, shape: [1, 1, 2, 4], quant: {scale: 0.05, zero_point: -20}}
  y: {shape: [1, 3, 2, 4], is_variable: true}  # the result is the state, and its shape says how many slots
operations:
  - {type: CIRCULAR_BUFFER, inputs: [x], output: y}
