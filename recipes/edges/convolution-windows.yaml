# Where the taps of a window fall: sizes, strides and dilations that differ between the axes, and uneven padding.
# A depth under 6 gives DepthwiseConv2D a depth multiplier.
id: [$op, windows]
matrix:
  op:
    Conv2D: {type: Conv2D, filter: [6, $window.h, $window.w, $window.depth]}
    DepthwiseConv2D: {type: DepthwiseConv2D, filter: [1, $window.h, $window.w, 6]}
  window:  # h and w of the filter; s for strides and d for dilations
    plain:           {x: [1, 6, 7, 6], depth: 6, h: 3, w: 3, sh: 1, sw: 1, dh: 1, dw: 1}
    halving:         {x: [1, 8, 7, 6], depth: 6, h: 3, w: 3, sh: 2, sw: 2, dh: 1, dw: 1}
    five-halving:    {x: [2, 9, 10, 3], depth: 3, h: 5, w: 5, sh: 2, sw: 2, dh: 1, dw: 1}
    seven:           {x: [1, 8, 9, 6], depth: 6, h: 7, w: 7, sh: 1, sw: 1, dh: 1, dw: 1}
    even:            {x: [2, 5, 6, 2], depth: 2, h: 2, w: 4, sh: 1, sw: 1, dh: 1, dw: 1}
    point-strided:   {x: [2, 6, 7, 6], depth: 6, h: 1, w: 1, sh: 2, sw: 2, dh: 1, dw: 1}
    row:             {x: [2, 3, 12, 6], depth: 6, h: 1, w: 7, sh: 1, sw: 2, dh: 1, dw: 1}
    column:          {x: [1, 12, 3, 3], depth: 3, h: 4, w: 1, sh: 3, sw: 1, dh: 1, dw: 1}
    gaps:            {x: [3, 9, 11, 1], depth: 1, h: 2, w: 3, sh: 3, sw: 4, dh: 1, dw: 1}
    dilated:         {x: [1, 7, 8, 6], depth: 6, h: 3, w: 3, sh: 1, sw: 1, dh: 2, dw: 2}
    dilated-down:    {x: [2, 8, 5, 3], depth: 3, h: 2, w: 3, sh: 1, sw: 1, dh: 3, dw: 1}
    dilated-across:  {x: [1, 5, 9, 6], depth: 6, h: 3, w: 2, sh: 2, sw: 1, dh: 1, dw: 4}
    dilated-strided: {x: [2, 12, 11, 2], depth: 2, h: 3, w: 4, sh: 2, sw: 3, dh: 3, dw: 2}
    whole-image:     {x: [3, 4, 5, 6], depth: 6, h: 4, w: 5, sh: 1, sw: 1, dh: 1, dw: 1}
    oversized:       {x: [2, 3, 4, 3], depth: 3, h: 8, w: 9, sh: 1, sw: 2, dh: 1, dw: 1}
    over-dilated:    {x: [2, 4, 5, 6], depth: 6, h: 3, w: 3, sh: 1, sw: 1, dh: 5, dw: 3}
  padding: [SAME, VALID]
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {window: [oversized, over-dilated], padding: VALID}
  - {window: [five-halving, seven, point-strided, row, column], padding: VALID, precision: [uint8, int16, int8-weights]}
  - {window: [whole-image, gaps], padding: SAME, precision: [uint8, int16, int8-weights]}
precision: $precision
operands:
  x: {shape: $window.x}
  filter: {shape: $op.filter, gaussian: [0.1, 0.3]}
  bias: {shape: [6], uniform: [0.5, 3]}
operations:
  - type: $op.type
    inputs: [x, filter, bias]
    output: y
    options: {padding: $padding, stride_h: $window.sh, stride_w: $window.sw,
              dilation_h_factor: $window.dh, dilation_w_factor: $window.dw}
test: {inputs: {x: {uniform: [-1, 5]}}}
