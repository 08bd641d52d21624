# The maxima of a pool go back into their windows. The result is always whole windows, whatever the strides.
matrix:
  form:
    oblong:      {x: [2, 4, 7, 9], h: 2, w: 3, sh: 2, sw: 3, pool: VALID, padding: VALID}
    many-taps:   {x: [1, 10, 8, 3], h: 5, w: 4, sh: 5, sw: 4, pool: VALID, padding: VALID}
    padded-pool: {x: [2, 4, 5, 5], h: 3, w: 2, sh: 3, sw: 2, pool: SAME, padding: VALID}
    same:        {x: [1, 4, 6, 3], h: 2, w: 2, sh: 2, sw: 2, pool: SAME, padding: SAME}
    overlapping: {x: [1, 5, 6, 3], h: 3, w: 3, sh: 2, sw: 1, pool: VALID, padding: VALID}
    gaps:        {x: [1, 9, 8, 3], h: 2, w: 2, sh: 3, sw: 3, pool: VALID, padding: VALID}
operands:
  x: {shape: $form.x}
operations:
  - type: MaxPoolingWithArgmax2D
    inputs: [x]
    outputs: [maxima, indices]
    options: &windows
      {padding: $form.pool, stride_h: $form.sh, stride_w: $form.sw, filter_height: $form.h, filter_width: $form.w}
  - {type: MaxUnpooling2D, inputs: [maxima, indices], output: y, options: {<<: *windows, padding: $form.padding}}
