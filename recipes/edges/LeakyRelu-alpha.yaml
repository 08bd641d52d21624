# Slopes outside 0 to 1, for which max(x, alpha * x) is wrong, and slopes that are small, 0 or give exact ties.
matrix:
  slope:
    zero: {alpha: 0, x: [-3, 5], y: {min: -1, max: 6}}
    small: {alpha: 0.01, x: [-40, 1], y: null}
    half: {alpha: 0.5, x: [-7, 3], y: {min: -7, max: 3}}
    one: {alpha: 1, x: [-5, 3], y: {min: -6, max: 5}}
    steep: {alpha: 2.7, x: [-2, 5], y: null}
    negative: {alpha: -0.4, x: [-6, 3], y: {min: -1, max: 4}}
    steep_negative: {alpha: -1.8, x: [-3, 4], y: null}
    all_negative_data: {alpha: 0.3, x: [-6, -0.5], y: null}
  precision: [float32, int8, uint8, int16]
precision: $precision
operands:
  x: {shape: [1, 5, 7, 13]}
  y: {quant: $slope.y}
operations:
  - {type: LeakyRelu, inputs: [x], output: y, options: {alpha: $slope.alpha}}
test:
  inputs: {x: {uniform: $slope.x}}
