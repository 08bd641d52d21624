# Every type of input. A tolerance below 0.1 never stops the run, and neither does one without log_if_failed.
matrix:
  form:
    int8:     {x: {type: int8, shape: [3, 11], quant: {scale: 0.02, zero_point: -30}}, tolerance: 1.0, log: false}
    uint8:    {x: {type: uint8, shape: [3, 11], quant: {scale: 0.02, zero_point: 100}}, tolerance: 0.0625, log: true}
    int16:    {x: {type: int16, shape: [3, 11], quant: {scale: 0.0001}}, tolerance: 1.0, log: false}
    float16:  {x: {type: float16, shape: [3, 11]}, tolerance: 1.0, log: false}
    channels:
      {x: {type: int8, shape: [3, 11], quant: {scale: [0.01, 0.02, 0.05], zero_point: [0, 5, -9]}}, tolerance: 1.0,
       log: false}
operands:
  x: $form.x
  reference: {shape: [3, 11]}
operations:
  - type: NumericVerify
    inputs: [x, reference]
    output: y
    options: {tolerance: $form.tolerance, log_if_failed: $form.log}
