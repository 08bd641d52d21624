# Zeros, infinities, NaN, and numbers on which a careless formula overflows or leaves its domain.
id: [$op, special_floats]
matrix:
  op: [StablehloAbs, StablehloNegate, StablehloFloor, StablehloCbrt, StablehloRsqrt, StablehloExponential,
       StablehloLog, StablehloLogistic, StablehloTanh, StablehloCosine]
operands:
  x: {shape: [12]}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: {values: [0, -0.0, .inf, -.inf, .nan, -100, 100, -27, -1, -0.5, 1, 2.5]}}
