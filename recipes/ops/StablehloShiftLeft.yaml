# x << count. Bits that leave the type are lost.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [4, 8]}
  count: {type: int16, shape: [4, 8]}
operations:
  - {type: StablehloShiftLeft, inputs: [x, count], output: y}
