# Real numbers are compared, and not the stored ones.
operands:
  a: {type: int8, shape: [3, 33], quant: {scale: 0.0234375, zero_point: 20}}
  b: {type: int8, shape: [3, 33], quant: {scale: 0.0078125, zero_point: -100}}
operations:
  - {type: StablehloCompare, inputs: [a, b], output: y, options: {comparison_direction: STABLEHLO_COMPARISON_DIRECTION_GT}}
