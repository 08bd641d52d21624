# Each body, with uneven and negative padding and both kinds of dilation. The start value also fills the gaps.
matrix:
  body: {add: StablehloAdd, multiply: StablehloMultiply, maximum: StablehloMaximum, minimum: StablehloMinimum}
  form:
    padded: {window: [1, 3, 2], strides: [1, 2, 3], base: [1, 1, 1], dilations: [1, 1, 1], pad: [0, 0, 1, 2, 0, 1]}
    dilated: {window: [2, 2, 2], strides: [1, 1, 1], base: [1, 2, 1], dilations: [1, 3, 2], pad: [0, 0, 0, 0, 0, 0]}
    cropped: {window: [1, 2, 3], strides: [1, 1, 2], base: [1, 1, 2], dilations: [1, 2, 1], pad: [0, 0, -1, 1, 2, -3]}
  type: [float32, int32]
exclude:
  - {form: [dilated, cropped], body: [multiply, minimum], type: int32}
operands:
  x: {type: $type, shape: [2, 6, 7]}
operations:
  - type: StablehloReduceWindow
    inputs: [x, -3]
    output: y
    options:
      window_dimensions: $form.window
      window_strides: $form.strides
      base_dilations: $form.base
      window_dilations: $form.dilations
      padding: $form.pad
      body: reducer
graphs:
  reducer:
    operands: {a: {type: $type}, b: {type: $type}}
    operations: [{type: $body, inputs: [a, b], output: y}]
test:
  inputs: {x: {uniform: [-14, 8]}}
