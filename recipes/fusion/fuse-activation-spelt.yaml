# A Minimum and a Maximum that spell an activation, in either order.
matrix:
  act:
    ReLU6: {first: Minimum, first_bound: 6, second: Maximum, second_bound: 0, x: [-12, 12]}
    ReLUN1To1: {first: Maximum, first_bound: -1, second: Minimum, second_bound: 1, x: [-2, 2]}
  receiver:
    Conv2D: {type: Conv2D, inputs: [x, {shape: [4, 2, 2, 4], gaussian: [0, 0.2]}, &bias [0.5, -0.5, 0.25, 0]]}
    Add: {type: Add, inputs: [x, *bias]}
  precision: [float32, float16, int8, uint8, int16]
  form:
    plain: {outputs: [y], leaves: [$receiver.type]}
    exposed: {outputs: [h, y], leaves: unchanged}
precision: $precision
operands:
  x: {shape: [1, 6, 6, 4]}
operations:
  - {type: $receiver.type, inputs: $receiver.inputs, output: h}
  - {type: $act.first, inputs: [h, $act.first_bound], output: half}
  - {type: $act.second, inputs: [$act.second_bound, half], output: y}
outputs: $form.outputs
test:
  inputs: {x: {uniform: $act.x}}
  optimize: {passes: [fuse-activation], leaves: $form.leaves}
