# Grouped convolutions: each run of filters reads its own run of the input's channels.
matrix:
  groups:
    two: {x: [1, 6, 7, 8], in: 4, out: 8}
    three-uneven: {x: [2, 6, 7, 9], in: 3, out: 15}
    one-filter-each: {x: [2, 6, 7, 20], in: 5, out: 4}
    one-channel-each: {x: [1, 6, 7, 5], in: 1, out: 10}
  window:
    point: {h: 1, w: 1, options: {}}
    square: {h: 3, w: 3, options: {padding: SAME}}
    spread: {h: 2, w: 3, options: {padding: SAME, stride_h: 2, dilation_w_factor: 2}}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {groups: [two, one-filter-each], window: [point, square], precision: [uint8, int16, int8-weights]}
precision: $precision
operands:
  x: {shape: $groups.x}
  filter: {shape: [$groups.out, $window.h, $window.w, $groups.in], gaussian: [0.05, 0.3]}
  bias: {shape: [$groups.out], uniform: [-3, -0.5]}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: y, options: $window.options}
test: {inputs: {x: {uniform: [-5, 1]}}}
