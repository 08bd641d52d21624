# StableHLO computes on real numbers, so each operand and the result has a scale and a zero point of its own.
id: [$op, quantized]
matrix:
  op: [StablehloSubtract, StablehloDivide, StablehloRemainder, StablehloPower]
operands:
  a: {type: int8, shape: [3, 33], quant: {scale: 0.0234375, zero_point: 20}}
  b: {type: int8, shape: [3, 33], quant: {scale: 0.0078125, zero_point: -100}}
  y: {type: int8, quant: {scale: 0.03, zero_point: -30}}
operations:
  - {type: $op, inputs: [a, b], output: y}
