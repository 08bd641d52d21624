# Arguments so negative that the result underflows to 0, beside ordinary ones.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [11]}
operations:
  - {type: Exp, inputs: [x], output: y}
test:
  inputs: {x: {values: [-1e9, -10000, -200, -110, -80, -20, -1, 0, 1e-4, 0.5, 1]}}
