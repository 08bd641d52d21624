# StableHLO computes on real numbers, so the result has a scale and a zero point of its own. Some results saturate.
id: [$op, quantized]
matrix:
  op: [StablehloAbs, StablehloNegate, StablehloFloor, StablehloCbrt, StablehloRsqrt, StablehloExponential,
       StablehloLog, StablehloLogistic, StablehloTanh, StablehloCosine]
operands:
  x: {type: int8, shape: [257], quant: {scale: 0.0234375, zero_point: 20}}
  y: {type: int8, quant: {scale: 0.02, zero_point: -30}}
operations:
  - {type: $op, inputs: [x], output: y}
