# Input scales that are powers of two, for which int16 kernels only shift, and ones so coarse that the ends of the type
# overflow a fixed-point argument.
id: [$op, scale]
matrix:
  op: [Logistic, Tanh]
  form:
    three_integer_bits: {shape: [33, 47], x: {scale: 0.000244140625}, data: {uniform: [-8, 7.99]}}
    four_integer_bits: {shape: [33, 47], x: {scale: 0.00048828125}, data: {gaussian: [0, 4]}}
    two_integer_bits: {shape: [33, 47], x: {scale: 0.0001220703125}, data: {uniform: [-4, 3.99]}}
    sixteenths: {shape: [33, 47], x: {scale: 0.0625, zero_point: 30}, data: {gaussian: [0, 3]}}
    coarse:
      shape: [19]
      x: {min: -100, max: 70}
      data: {values: [-100, -64, -33, -17, -5, -3, -2, -1.3, -0.7, 0, 0.7, 1.3, 2, 3, 5, 17, 33, 64, 70]}
  precision: [int8, uint8, int16]
exclude:
  - {form: [three_integer_bits, four_integer_bits, two_integer_bits], precision: [int8, uint8]}
  - {form: sixteenths, precision: int16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: $form.x}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: $form.data}
