# A scalar has no axis to reduce, and comes out as it is.
id: [$op, scalar]
matrix:
  op: [Mean, Sum, ReduceMax, ReduceMin, ReduceProd]
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [], quant: {min: -3, max: 7}}
  y: {quant: {min: -3, max: 7}}
operations:
  - {type: $op, inputs: [x, {shape: [0], values: []}], output: y}
test:
  inputs: {x: {values: -1.75}}
