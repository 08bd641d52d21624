# uint8 parts are rescaled to the result: each that differs in its scale, its zero point or both, and no other.
matrix:
  axis: {channels: -1, rows: 1, batch: 0}
  first:
    as-result: {scale: 0.0625, zero_point: 100}
    other-zero-point: {scale: 0.0625, zero_point: 70}
    saturating: {scale: 0.1, zero_point: 120}
    ties: {scale: 0.03125, zero_point: 131}
  type: [uint8]
operands:
  a: {type: $type, shape: [2, 3, 2, 9], quant: $first}
  b: {type: $type, shape: [2, 3, 2, 9], quant: {scale: 0.037, zero_point: 100}}
  c: {type: $type, shape: [2, 3, 2, 9], quant: {scale: 0.043, zero_point: 85}}
  y: {quant: {scale: 0.0625, zero_point: 100}}
operations:
  - {type: Concatenation, inputs: [a, b, c], output: y, options: {axis: $axis}}
