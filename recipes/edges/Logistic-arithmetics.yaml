# LiteRT looks int8 up in a table of the float function, and TFLM computes in fixed point. At this scale, results near
# the middle all but tie, and the two round them apart.
matrix: {type: [int8]}
operands:
  x: {type: $type, shape: [33, 47], quant: {scale: 0.0078125, zero_point: -20}}
operations:
  - {type: Logistic, inputs: [x], output: y}
