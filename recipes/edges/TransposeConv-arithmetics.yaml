# An int16 input with int32 sums: LiteRT scales them with a 31-bit multiplier. TFLM sums in int64, and scales with 15.
# There is no bias, as TFLM would misread one of 32 bits.
operands:
  x: {type: int16, shape: [1, 3, 4, 3], quant: {scale: 0.00013}}
  filter: {type: int8, shape: [4, 3, 3, 3], uniform: [-127, 127], quant: {scale: 0.0041}}
  y: {quant: {scale: 0.00037}}
operations:
  - type: TransposeConv
    inputs: [[1, 6, 8, 4], filter, x]
    output: y
    options: {padding: SAME, stride_h: 2, stride_w: 2, quantized_bias_type: INT32}
