# Dimensions that are split, joined and regrouped, and a scalar on either side.
matrix:
  form:
    regrouped: {shape: [2, 3, 4], to: [4, 6]}
    flat: {shape: [3, 1, 11], to: [33]}
    rank6: {shape: [4, 18], to: [2, 1, 2, 3, 2, 3]}
    to-scalar: {shape: [1, 1], to: []}
    from-scalar: {shape: [], to: [1, 1, 1]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
  y: {shape: $form.to}
operations:
  - {type: StablehloReshape, inputs: [x], output: y}
