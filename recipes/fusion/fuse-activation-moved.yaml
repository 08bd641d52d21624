# A clamp fuses across operators that only move values, such as the Transpose that ends an NCHW layer.
matrix:
  act: [ReLU6]
  move:
    Transpose: {type: Transpose, inputs: [h, [0, 3, 1, 2]]}
    Reshape: {type: Reshape, inputs: [h, [1, -1]]}
  precision: [float32, int8, uint8, int16]
  form:
    plain: {outputs: [y], leaves: [Conv2D, $move.type]}
    exposed: {outputs: [h, y], leaves: unchanged}
    moved_exposed: {outputs: [moved, y], leaves: unchanged}
precision: $precision
operands:
  x: {shape: [1, 6, 6, 4]}
operations:
  - {type: Conv2D, inputs: [x, {shape: [4, 2, 2, 4], gaussian: [0, 0.2]}, [0.5, -0.5, 0.25, 0]], output: h}
  - {type: $move.type, inputs: $move.inputs, output: moved}
  - {type: $act, inputs: [moved], output: y}
outputs: $form.outputs
test:
  inputs: {x: {uniform: [-9, 9]}}
  optimize: {passes: [fuse-activation], leaves: $form.leaves}
