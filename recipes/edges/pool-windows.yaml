# Windows that are even, oversized, overlapping or apart, with unequal strides. Padding counts in no mean or maximum.
id: [$op, windows]
matrix:
  op: [AveragePool2D, MaxPool2D, L2Pool2D]
  window:
    halving:     {x: [1, 6, 8, 4], h: 2, w: 2, sh: 2, sw: 2}
    halving-odd: {x: [2, 7, 5, 3], h: 2, w: 2, sh: 2, sw: 2}
    three:       {x: [1, 5, 6, 3], h: 3, w: 3, sh: 1, sw: 1}
    overlapping: {x: [2, 8, 7, 5], h: 3, w: 3, sh: 2, sw: 2}
    even:        {x: [2, 6, 7, 2], h: 4, w: 2, sh: 1, sw: 1}
    unequal:     {x: [3, 7, 11, 3], h: 2, w: 5, sh: 1, sw: 3}
    gaps:        {x: [2, 10, 7, 3], h: 3, w: 1, sh: 4, sw: 2}
    point:       {x: [2, 5, 7, 3], h: 1, w: 1, sh: 2, sw: 3}
    long-row:    {x: [1, 1, 261, 2], h: 1, w: 4, sh: 1, sw: 2}
    long-column: {x: [1, 259, 2, 1], h: 5, w: 1, sh: 1, sw: 1}
    oversized:   {x: [3, 3, 4, 5], h: 8, w: 5, sh: 1, sw: 1}
    whole-image: {x: [3, 3, 4, 5], h: 3, w: 4, sh: 1, sw: 1}
  padding: [SAME, VALID]
  precision: [float32, int8, uint8, int16]
exclude:
  - {window: long-column, padding: VALID}
  - {op: L2Pool2D, precision: [int8, uint8, int16]}
  - {window: oversized, padding: VALID}
  - {window: [halving, point], padding: SAME}
  - {window: [three, even, gaps, point, long-row], padding: VALID, precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $window.x}
operations:
  - type: $op
    inputs: [x]
    output: y
    options: {filter_height: $window.h, filter_width: $window.w, stride_h: $window.sh, stride_w: $window.sw,
              padding: $padding}
test: {inputs: {x: {uniform: [-5, 2]}}}
