# Each function, over windows with unequal sizes, strides and dilations. The start value is not neutral, and counts
# once.
matrix:
  function: [ADD, MUL, MAXIMUM, MINIMUM]
  form:
    dilated: {shape: [8, 11], window: [2, 3], strides: [3, 1], dilations: [1, 2]}
    image: {shape: [2, 5, 6, 9], window: [1, 2, 2, 1], strides: [1, 1, 2, 1], dilations: [1, 3, 1, 1]}
  type: [float32, int32]
operands:
  x: {type: $type, shape: $form.shape}
operations:
  - type: ReduceWindow
    inputs: [x, -3, $form.window, $form.strides, $form.dilations]
    output: y
    options: {reduce_function: $function}
test:
  inputs: {x: {uniform: [-14, 8]}}
