# Context on either side, and steps after which a run has too few frames.
matrix:
  form:
    alone: {channels: 9, left: 0, right: 0, step: 1}
    left: {channels: 17, left: 3, right: 0, step: 1}
    right: {channels: 4, left: 0, right: 2, step: 1}
    both: {channels: 1, left: 2, right: 1, step: 1}
    every-second: {channels: 5, left: 2, right: 0, step: 2}
    abutting: {channels: 5, left: 1, right: 0, step: 2}
operands:
  x: {type: int16, shape: [$form.channels]}
operations:
  - type: SignalStacker
    inputs: [x]
    outputs: [y, valid]
    options: {stacker_left_context: $form.left, stacker_right_context: $form.right, stacker_step: $form.step}
