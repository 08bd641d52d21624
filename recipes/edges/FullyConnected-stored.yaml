# The rarer integer forms: weights with a zero point, of 16, 4 or 2 bits to their lowest value, and a wide result.
x-int8: &int8 {type: int8, shape: [5, 20], quant: {scale: 0.03, zero_point: -40}}
x-int16: &int16 {type: int16, shape: [5, 20], quant: {scale: 0.0001}}
x-y: &y {quant: {scale: 0.1, zero_point: 17}}
matrix:
  form:
    weight-zero-point: {x: *int8, w: int8, values: [-127, 127], quant: {scale: 0.004, zero_point: 23}, y: *y}
    lowest-int4: {x: *int8, w: int4, values: [-8, 7], quant: {scale: 0.07}, y: *y}
    int2: {x: *int8, w: int2, values: [-2, 1], quant: {scale: 0.2}, y: *y}
    int2-by-int16: {x: *int16, w: int2, values: [-2, 1], quant: {scale: 0.2}, y: {quant: {scale: 0.0003}}}
    int16-by-int16:
      {x: *int16, w: int16, values: [-30000, 30000], quant: {scale: 0.00002}, y: {quant: {scale: 0.0003}}}
    uint8-to-int16:
      {x: {type: uint8, shape: [5, 20], quant: {scale: 0.03, zero_point: 90}},
       w: uint8, values: [0, 255], quant: {scale: 0.004, zero_point: 140}, y: {type: int16, quant: {scale: 0.0004}}}
operands:
  x: $form.x
  w: {type: $form.w, shape: [7, 20], uniform: $form.values, quant: $form.quant}
  y: $form.y
operations:
  - {type: FullyConnected, inputs: [x, w, [300, -200, 100, 50, -400, 250, -150]], output: y}
