# Each plain body, and one that sums in a wider type, over no dimension, a long one and two that lie apart.
matrix:
  body:
    add: {op: StablehloAdd, type: float32, wide: float32, start: 0, values: [-1, 2]}
    multiply: {op: StablehloMultiply, type: float32, wide: float32, start: 1, values: [0.7, 1.4]}
    maximum: {op: StablehloMaximum, type: float32, wide: float32, start: -.inf, values: [-9, -1]}
    minimum: {op: StablehloMinimum, type: int32, wide: int32, start: 2147483647, values: [1, 100000]}
    and: {op: StablehloAnd, type: uint8, wide: uint8, start: 255, values: [0, 255]}
    or: {op: StablehloOr, type: uint8, wide: uint8, start: 0, values: [0, 255]}
    int8-to-int32: {op: StablehloAdd, type: int8, wide: int32, start: 0, values: [-30, 127]}
  dimensions: {none: [], long: [1], apart: [3, 0]}
exclude:
  - {dimensions: none, body: [multiply, minimum, and, or]}
  - {dimensions: long, body: [and, or]}
operands:
  x: {type: $body.type, shape: [2, 33, 3, 2]}
operations:
  - {type: StablehloReduce, inputs: [x, $body.start], output: y, options: {dimensions: $dimensions, body: reducer}}
graphs:
  reducer:
    operands: {a: {type: $body.wide}, b: {type: $body.wide}}
    operations: [{type: $body.op, inputs: [a, b], output: y}]
test:
  inputs: {x: {uniform: $body.values}}
