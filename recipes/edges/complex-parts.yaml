# Interleaved parts of both widths: in all four quadrants, on the axes, and so large that their squares overflow.
id: [$op, parts]
matrix:
  op: [Real, Imag, ComplexAbs]
  data:
    rank0: {shape: [], x: {values: -3+4j}}
    axes: {shape: [7], x: {values: [0, 2, -3, 4j, -5j, -3-4j, 1e-3+7j]}}
    long_rank5: {shape: [3, 1, 3, 1, 31], x: {uniform: [-9, 7]}}
    huge: {shape: [2, 8], x: {uniform: [-3e25, 3e25]}}
  type: [complex64, complex128]
exclude:
  - {data: [rank0, huge], type: complex128}
  - {op: [Real, Imag], data: huge}
operands:
  x: {type: $type, shape: $data.shape}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: $data.x}
