# Products beyond both ends of the result's range.
matrix: {precision: [int8, int16]}
precision: $precision
operands:
  x: {shape: [100, 2], quant: {min: -2, max: 3}}
  y: {quant: {min: -1.5, max: 2.5}}
operations:
  - {type: ReduceProd, inputs: [x, [1]], output: y}
