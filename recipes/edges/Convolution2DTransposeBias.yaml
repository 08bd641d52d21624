# Windows that overlap, touch or leave gaps. Under SAME, the result may have less than a stride for each pixel.
matrix:
  window:
    tiles:        {x: [1, 4, 6, 9], h: 2, w: 2, sh: 2, sw: 2, padding: SAME}
    odd-image:    {x: [2, 3, 5, 9], h: 2, w: 3, sh: 2, sw: 2, padding: SAME}
    overlapping:  {x: [2, 4, 5, 9], h: 5, w: 4, sh: 2, sw: 3, padding: SAME}
    even-window:  {x: [1, 4, 5, 9], h: 2, w: 4, sh: 1, sw: 1, padding: SAME}
    oversized:    {x: [2, 2, 2, 9], h: 6, w: 7, sh: 1, sw: 2, padding: SAME}
    gaps-same:    {x: [2, 3, 4, 9], h: 2, w: 1, sh: 3, sw: 2, padding: SAME}
    gaps-valid:   {x: [1, 3, 3, 9], h: 1, w: 3, sh: 2, sw: 4, padding: VALID}
    unequal:      {x: [3, 3, 3, 9], h: 2, w: 4, sh: 1, sw: 3, padding: VALID}
    one-pixel:    {x: [3, 1, 1, 9], h: 4, w: 3, sh: 2, sw: 2, padding: VALID}
  precision: [float32, float16-weights]
exclude:
  - {window: [odd-image, even-window, oversized, gaps-same, gaps-valid, unequal, one-pixel], precision: float16-weights}
precision: $precision
operands:
  x: {shape: $window.x}
  filter: {shape: [5, $window.h, $window.w, 9], gaussian: [0.05, 0.3]}
operations:
  - type: Convolution2DTransposeBias
    inputs: [x, filter, [0.5, 2, -1, 1.5, 3]]
    output: y
    options: {padding: $window.padding, stride_h: $window.sh, stride_w: $window.sw}
test: {inputs: {x: {uniform: [-1, 5]}}}
