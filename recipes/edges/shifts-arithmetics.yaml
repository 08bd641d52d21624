# Under pot_scale_int16, with scales that are powers of two, LiteRT rounds the finer operand by a shift and then adds.
# TFLM adds first, so it rounds a tie the other way where the signs differ.
id: [$op, arithmetics]
matrix:
  op: [Add, Sub]
  form:
    first_finer: {a: 0.00006103515625, b: 0.000244140625, activation: NONE}
    second_finer_relu6: {a: 0.000244140625, b: 0.0001220703125, activation: RELU6}
  precision: [int16]
precision: $precision
operands:
  a: {shape: [5, 31], quant: {scale: $form.a}}
  b: {shape: [5, 31], quant: {scale: $form.b}}
  y: {quant: {scale: 0.000244140625}}  # 2^-12
operations:
  - {type: $op, inputs: [a, b], output: y, options: {pot_scale_int16: true, activation: $form.activation}}
