# Layers that keep the shape of x.
matrix:
  layer:
    ReLU6: &plain {type: ReLU6, inputs: [x], options: {}, operands: {x: {shape: [2, 3, 4]}}, x: [-8, 8]}
    Add: &pair {<<: *plain, type: Add, inputs: [x, other], operands: {x: {shape: [2, 3, 4]}, other: {shape: [3, 4]}}}
    Sub: {<<: *pair, type: Sub}
    Mul: {<<: *pair, type: Mul}
    # The integer kernels overflow unless the divisors are of one size.
    Div: {<<: *pair, type: Div, inputs: [other, x], x: [3, 4]}
    Rsqrt: {<<: *plain, type: Rsqrt, x: [1, 4]}
    PRelu: {<<: *plain, type: PRelu, inputs: [x, [0.125, 0.25, 0.5, 0.75]]}
    Softmax: {<<: *plain, type: Softmax, options: {beta: 0.5}, x: [-4, 4]}
    LogSoftmax: {<<: *plain, type: LogSoftmax, x: [-4, 4]}
  precision: [float32, float16, int8, uint8, int16]
exclude:
  - {layer: Rsqrt, precision: uint8}
  - {layer: LogSoftmax, precision: int16}
precision: $precision
operands: $layer.operands
operations:
  - {type: $layer.type, inputs: $layer.inputs, output: y, options: $layer.options}
test:
  inputs: {x: {uniform: $layer.x}}
