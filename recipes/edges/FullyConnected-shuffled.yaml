# uint8 weights that are shuffled into blocks of 4 by 16, for the two batch sizes that the form has.
matrix:
  rows: {one-row: 1, four-rows: 4}
operands:
  x: {type: uint8, shape: [$rows, 32], quant: {scale: 0.03, zero_point: 128}}
  w: {type: uint8, shape: [8, 32], uniform: [0, 255], quant: {scale: 0.004, zero_point: 128}}
  y: {quant: {scale: 0.0004}}
operations:
  - type: FullyConnected
    inputs: [x, w, {shape: [8], uniform: [-9000, 9000]}]
    outputs: [y, workspace]
    options: {weights_format: SHUFFLED4x16INT8}
outputs: [y]
