# Functions of one number at ranks 0 to 6, with whole vectors and with leftovers. Results have scales of their own.
id: [$op, sizes]
matrix:
  op:
    ReLU: {type: ReLU, x: [-4, 9], y: {min: -2, max: 10}}
    ReLU6: {type: ReLU6, x: [-3, 8.5], y: null}
    ReLUN1To1: {type: ReLUN1To1, x: [-1.6, 1.9], y: {min: -1.3, max: 2}}
    ReLU0To1: {type: ReLU0To1, x: [-0.5, 1.4], y: {min: -0.4, max: 1.5}}
    LeakyRelu: {type: LeakyRelu, x: [-7, 4], y: null}
    ELU: {type: ELU, x: [-4, 2.5], y: null}
    Gelu: {type: Gelu, x: [-3, 2], y: null}
    HardSwish: {type: HardSwish, x: [-3.5, 5], y: null}
    Logistic: {type: Logistic, x: [-5, 3], y: null}
    Tanh: {type: Tanh, x: [-1.5, 2.5], y: null}
    Abs: {type: Abs, x: [-6, 3], y: {min: -1, max: 7}}
    Neg: {type: Neg, x: [-3, 6], y: null}
    Exp: {type: Exp, x: [-1, 2.5], y: {min: -2, max: 13}}
    Log: {type: Log, x: [0.2, 9], y: null}
    Sqrt: {type: Sqrt, x: [0, 9], y: {min: -0.5, max: 3.2}}
    Rsqrt: {type: Rsqrt, x: [0.4, 6], y: {min: -0.3, max: 1.7}}
    Square: &float {type: Square, x: [-7, 9], y: null}
    Sin: {<<: *float, type: Sin}
    Cos: {<<: *float, type: Cos}
    Ceil: {<<: *float, type: Ceil}
    Floor: {<<: *float, type: Floor}
    Round: {<<: *float, type: Round}
    Sign: {<<: *float, type: Sign}
    Erf: {type: Erf, x: [-3, 2], y: null}
  shape: {rank0: [], seven: [7], image: [2, 3, 3, 17], rank5: [2, 2, 2, 4, 8], rank6: [3, 1, 3, 1, 5, 27]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {op: &floats [Square, Sin, Cos, Ceil, Floor, Round, Sign, Erf], precision: [int8, uint8, int16]}
  - {op: *floats, shape: [seven, image]}
  - {op: [ReLUN1To1, ReLU0To1, ELU, Abs, Neg, Exp, Log, Sqrt], shape: image}
  - {op: [ELU, Abs, Neg, Exp, Log, Sqrt, Rsqrt], precision: uint8}
  - {op: [ReLUN1To1, ReLU0To1, ELU, HardSwish], precision: int16}
  - {shape: [rank0, seven, image, rank5], precision: [uint8, int16, float16]}
precision: $precision
operands:
  x: {shape: $shape}
  y: {quant: $op.y}
operations:
  - {type: $op.type, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $op.x}}
