# The place of each maximum counts along the rows of its window, padding included, and is found before the clamp.
matrix:
  form:
    oblong:      {x: [2, 4, 7, 9], fill: [-2, 5], h: 2, w: 3, sh: 2, sw: 3, padding: VALID, clamp: NONE}
    padded:      {x: [2, 4, 5, 5], fill: [-8, -1], h: 3, w: 4, sh: 3, sw: 4, padding: SAME, clamp: NONE}
    many-taps:   {x: [1, 10, 8, 3], fill: [-2, 5], h: 5, w: 4, sh: 5, sw: 4, padding: VALID, clamp: NONE}
    oversized:   {x: [2, 2, 4, 3], fill: [-8, -1], h: 8, w: 2, sh: 8, sw: 2, padding: SAME, clamp: NONE}
    overlapping: {x: [1, 5, 6, 3], fill: [-5, 2], h: 3, w: 3, sh: 2, sw: 1, padding: SAME, clamp: NONE}
    clamped:     {x: [1, 6, 6, 3], fill: [-9, 8], h: 2, w: 2, sh: 2, sw: 2, padding: VALID, clamp: RELU6}
operands:
  x: {shape: $form.x}
operations:
  - type: MaxPoolingWithArgmax2D
    inputs: [x]
    outputs: [y, indices]
    options:
      {padding: $form.padding, stride_h: $form.sh, stride_w: $form.sw, filter_height: $form.h, filter_width: $form.w,
       fused_activation_function: $form.clamp}
test: {inputs: {x: {uniform: $form.fill}}}
