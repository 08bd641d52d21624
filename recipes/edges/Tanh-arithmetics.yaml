# LiteRT looks int8 up in a table of the float function. TFLM computes in fixed point, which rounds near ties another
# way, and gives steps of 1/128 whatever the result's scale.
matrix:
  form:
    near_ties: {scale: 0.00390625, y: {scale: 0.0078125}}
    result_scale: {scale: 0.02, y: {scale: 0.01, zero_point: 12}}
  type: [int8]
operands:
  x: {type: $type, shape: [33, 47], quant: {scale: $form.scale, zero_point: -20}}
  y: {quant: $form.y}
operations:
  - {type: Tanh, inputs: [x], output: y}
