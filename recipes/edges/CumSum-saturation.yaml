# A sum that leaves the result's range must come back as if it had never been clamped.
matrix: {precision: [int8]}
precision: $precision
operands:
  x: {shape: [12, 20], quant: {min: -4, max: 4}}
  y: {quant: {min: -7, max: 7}}
operations:
  - {type: CumSum, inputs: [x, 1], output: y}
