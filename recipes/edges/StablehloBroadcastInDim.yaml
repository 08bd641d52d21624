# New dimensions on each side, sizes of 1 that grow, and dimensions in another order, which transposes.
matrix:
  form:
    leading: {shape: [17], dimensions: [2], to: [2, 3, 17]}
    trailing: {shape: [9], dimensions: [0], to: [9, 9]}
    ones: {shape: [1, 5, 1], dimensions: [0, 2, 3], to: [2, 3, 5, 4]}
    transposed: {shape: [4, 4], dimensions: [1, 0], to: [4, 4]}
    rotated: {shape: [2, 3, 4], dimensions: [3, 0, 1], to: [3, 4, 5, 2]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
  y: {shape: $form.to}
operations:
  - {type: StablehloBroadcastInDim, inputs: [x], output: y, options: {broadcast_dimensions: $form.dimensions}}
