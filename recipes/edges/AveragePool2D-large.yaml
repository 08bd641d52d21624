# Windows so large that their counts pass 8 bits, and their sums of stored bytes 16 bits, on either side of zero.
matrix:
  data:  # half of the inputs saturate
    high: {fill: [0, 12], range: {min: 0, max: 6}}
    low: {fill: [-12, 0], range: {min: -6, max: 0}}
  window:
    global: {x: [1, 23, 25, 9], padding: VALID}
    padded: {x: [1, 25, 27, 2], padding: SAME}
  precision: [int8, uint8, int16]
precision: $precision
operands:
  x: {shape: $window.x, quant: $data.range}
operations:
  - type: AveragePool2D
    inputs: [x]
    output: y
    options: {filter_height: 23, filter_width: 25, stride_h: 3, stride_w: 3, padding: $window.padding}
test: {inputs: {x: {uniform: $data.fill}}}
