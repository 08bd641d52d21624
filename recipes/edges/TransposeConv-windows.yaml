# Windows that overlap, touch or leave gaps, and every way in which a result's size can follow from the input's.
matrix:
  window:
    plain-same:     {x: [1, 4, 5, 3], y: [1, 4, 5, 5], h: 3, w: 3, sh: 1, sw: 1, padding: SAME}
    plain-valid:    {x: [2, 3, 4, 3], y: [2, 5, 5, 5], h: 3, w: 2, sh: 1, sw: 1, padding: VALID}
    doubling-two:   {x: [1, 3, 4, 3], y: [1, 6, 8, 5], h: 2, w: 2, sh: 2, sw: 2, padding: VALID}
    doubling-three: {x: [1, 3, 4, 3], y: [1, 6, 8, 5], h: 3, w: 3, sh: 2, sw: 2, padding: SAME}
    doubling-four:  {x: [2, 3, 4, 3], y: [2, 6, 8, 5], h: 4, w: 4, sh: 2, sw: 2, padding: SAME}
    odd-result:     {x: [2, 3, 4, 3], y: [2, 5, 7, 5], h: 3, w: 4, sh: 2, sw: 2, padding: SAME}
    even-window:    {x: [1, 4, 5, 3], y: [1, 4, 5, 5], h: 2, w: 4, sh: 1, sw: 1, padding: SAME}
    unequal-same:   {x: [3, 3, 3, 3], y: [3, 8, 6, 5], h: 5, w: 3, sh: 3, sw: 2, padding: SAME}
    unequal-valid:  {x: [2, 3, 3, 3], y: [2, 4, 10, 5], h: 2, w: 4, sh: 1, sw: 3, padding: VALID}
    spare-edge:     {x: [2, 2, 3, 3], y: [2, 8, 8, 5], h: 3, w: 3, sh: 3, sw: 2, padding: VALID}
    gaps-same:      {x: [2, 3, 3, 3], y: [2, 9, 6, 5], h: 2, w: 1, sh: 3, sw: 2, padding: SAME}
    gaps-valid:     {x: [1, 3, 3, 3], y: [1, 5, 11, 5], h: 1, w: 3, sh: 2, sw: 4, padding: VALID}
    point:          {x: [2, 3, 4, 3], y: [2, 3, 4, 5], h: 1, w: 1, sh: 1, sw: 1, padding: VALID}
    one-pixel:      {x: [3, 1, 1, 3], y: [3, 4, 3, 5], h: 4, w: 3, sh: 2, sw: 2, padding: VALID}
    long-row:       {x: [1, 1, 35, 3], y: [1, 1, 140, 5], h: 1, w: 9, sh: 1, sw: 4, padding: SAME}
    oversized:      {x: [2, 2, 2, 3], y: [2, 2, 4, 5], h: 6, w: 7, sh: 1, sw: 2, padding: SAME}
  precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]
exclude:
  - {window: [plain-same, plain-valid, doubling-two, doubling-three, doubling-four, odd-result, even-window,
              unequal-valid, gaps-same, gaps-valid, point, one-pixel, long-row, oversized],
     precision: [float16, float16-weights]}
precision: $precision
operands:
  x: {shape: $window.x}
  filter: {shape: [5, $window.h, $window.w, 3], gaussian: [0.05, 0.3]}
operations:
  - type: TransposeConv
    inputs: [$window.y, filter, x, [0.5, 2, -1, 1.5, 3]]
    output: y
    options: {padding: $window.padding, stride_h: $window.sh, stride_w: $window.sw}
test: {inputs: {x: {uniform: [-1, 5]}}}
