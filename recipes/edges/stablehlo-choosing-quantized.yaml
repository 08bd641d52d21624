# The value that is chosen is rescaled to the result's scale and zero point.
id: [$op, quantized]
matrix:
  op: [StablehloClamp, StablehloSelect]
  first:
    bound: -60
    condition: {shape: [3, 33], uniform: [0, 1]}
exclude:
  - {op: StablehloClamp, first: condition}
  - {op: StablehloSelect, first: bound}
operands:
  a: {type: int8, shape: [3, 33], quant: {scale: 0.0234375, zero_point: 20}}
  b: {type: int8, shape: [3, 33], quant: {scale: 0.0078125, zero_point: -100}}
  y: {type: int8, quant: {scale: 0.03, zero_point: -30}}
operations:
  - {type: $op, inputs: [$first, a, b], output: y}
