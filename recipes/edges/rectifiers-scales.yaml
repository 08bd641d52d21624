# Nearly every 8-bit value, under a result that is alike, only shifted, coarser with exact ties, or finer so that it
# saturates. In `inside`, the type ends before the clamp does.
id: [$op, scales]
matrix:
  op:
    ReLU: {type: ReLU, x: {min: -4, max: 7}, step: 0.0625, twice: 0.125, inside: {min: -0.5, max: 4}}
    ReLUN1To1: {type: ReLUN1To1, x: {min: -1.5, max: 2}, step: 0.015625, twice: 0.03125, inside: {min: -0.6, max: 0.9}}
    ReLU0To1: {type: ReLU0To1, x: {min: -0.4, max: 1.3}, step: 0.015625, twice: 0.03125, inside: {min: 0, max: 0.8}}
    LeakyRelu: {type: LeakyRelu, x: {min: -9, max: 4}, step: 0.0625, twice: 0.125, inside: {min: -1.2, max: 1.6}}
    Abs: {type: Abs, x: {min: -9, max: 4}, step: 0.0625, twice: 0.125, inside: {min: -0.5, max: 5}}
  form:
    alike: {x: $op.x, y: $op.x}
    shifted: {x: {scale: $op.step}, y: {scale: $op.step, zero_point: -45}}
    ties: {x: {scale: $op.step}, y: {scale: $op.twice}}
    inside: {x: $op.x, y: $op.inside}
    calibrated: {x: $op.x, y: null}
  precision: [int8, uint8, int16]
exclude:
  - {op: Abs, precision: uint8}
  - {op: [ReLUN1To1, ReLU0To1], precision: int16}
  - {form: shifted, precision: [uint8, int16]}
  - {form: calibrated, precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: [33, 47], quant: $form.x}
  y: {quant: $form.y}
operations:
  - {type: $op.type, inputs: [x], output: y}
test:
  inputs: {x: {uniform: [$op.x.min, $op.x.max]}}
