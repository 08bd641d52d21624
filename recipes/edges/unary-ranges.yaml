# One stretch of a curve at a time, so that no larger result hides an error in it.
id: [$op, stretch]
matrix:
  op:
    Exp: {type: Exp, low: [-9, -5], middle: [-0.1, 0.1], high: [60, 87]}
    Log: {type: Log, low: [1e-7, 1e-5], middle: [0.9, 1.1], high: [1e20, 1e30]}
    Sqrt: {type: Sqrt, low: [0, 1e-5], middle: [0.9, 1.1], high: [1e20, 1e30]}
    Rsqrt: {type: Rsqrt, low: [1e-7, 1e-5], middle: [0.9, 1.1], high: [300, 1e5]}
    Logistic: {type: Logistic, low: [-12, -5], middle: [-0.1, 0.1], high: [4, 12]}
    Tanh: {type: Tanh, low: [-7, -2], middle: [-0.02, 0.02], high: [2, 7]}
    ELU: {type: ELU, low: [-12, -2], middle: [-0.02, 0.01], high: [-1, 200]}
    HardSwish: {type: HardSwish, low: [-3.3, -2], middle: [-0.1, 0.1], high: [2.5, 7]}
  stretch: {low: $op.low, middle: $op.middle, high: $op.high}
  precision: [float32]
precision: $precision
operands:
  x: {shape: [3, 31]}
operations:
  - {type: $op.type, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $stretch}}
