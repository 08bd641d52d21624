# Quantized operands over the whole of their type, both arriving at run time.
id: [$op, quantized]
matrix:
  op: [StablehloMaximum, StablehloMinimum]
  precision: [int8, uint8, int16]
precision: $precision
operands:
  a: &operand {shape: [3, 33], quant: {min: -1, max: 5}}
  b: *operand
operations:
  - {type: $op, inputs: [a, b], output: y}
