# Floats near zero and far from it, where polynomials, range reduction and exponentials break down.
id: [$op, magnitudes]
x-data:
  - &both [-1e6, -200, -90, -45, -17, -9, -5, -3, -1, -0.1, -1e-3, -1e-6, 0,
           1e-6, 1e-3, 0.1, 0.6, 1, 3, 4, 6, 9, 17, 45, 90, 200, 1e6]
  - &positive [1e-30, 1e-18, 1e-12, 1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 0.25, 0.5, 0.7, 0.999,
               1, 1.001, 1.4, 1.5, 2, 3, 4, 10, 255, 1e3, 7e4, 1e6, 1e9]
matrix:
  op:
    Logistic: &anywhere {type: Logistic, x: {values: *both}}
    Tanh: {<<: *anywhere, type: Tanh}
    ELU: {<<: *anywhere, type: ELU}
    HardSwish: {<<: *anywhere, type: HardSwish}
    Erf: {<<: *anywhere, type: Erf}
    ReLU: {<<: *anywhere, type: ReLU}
    ReLU6: {<<: *anywhere, type: ReLU6}
    ReLUN1To1: {<<: *anywhere, type: ReLUN1To1}
    ReLU0To1: {type: ReLU0To1, x: {values: *positive}}
    LeakyRelu: {<<: *anywhere, type: LeakyRelu}
    Abs: {<<: *anywhere, type: Abs}
    Neg: {<<: *anywhere, type: Neg}
    Sign: {<<: *anywhere, type: Sign}
    Square: {<<: *anywhere, type: Square}
    Log: &above_zero {type: Log, x: {values: *positive}}
    Sqrt: {<<: *above_zero, type: Sqrt}
    Rsqrt: {<<: *above_zero, type: Rsqrt}
    Sin: &turns {type: Sin, x: {uniform: [-900, 900]}}
    Cos: {<<: *turns, type: Cos}
  precision: [float32]
precision: $precision
operands:
  x: {shape: [27]}
operations:
  - {type: $op.type, inputs: [x], output: y}
test:
  inputs: {x: $op.x}
