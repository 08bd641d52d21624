# StableHLO's functions of one number in each kind of type, and in a length that is no whole number of vectors.
id: [$op, types]
matrix:
  op: [StablehloAbs, StablehloNegate, StablehloFloor, StablehloCbrt, StablehloRsqrt, StablehloExponential,
       StablehloLog, StablehloLogistic, StablehloTanh, StablehloCosine]
  type: [float32, float64, complex64, int8, int64, uint32]
exclude:
  - {op: StablehloFloor, type: complex64}
  - {op: StablehloAbs, type: uint32}
  - op: [StablehloFloor, StablehloCbrt, StablehloRsqrt, StablehloExponential, StablehloLog, StablehloLogistic,
         StablehloTanh, StablehloCosine]
    type: [int8, int64, uint32]
operands:
  x: {type: $type, shape: [3, 11]}
operations:
  - {type: $op, inputs: [x], output: y}
